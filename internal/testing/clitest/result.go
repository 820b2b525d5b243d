package clitest

import (
	"os"
	"testing"
)

// Result is a finished command. Its checks end the test when they fail.
type Result struct {
	Stdout  string
	Output  string // standard output, then standard error
	Process *os.ProcessState

	command string
	t       testing.TB
}

// Exits checks the exit code, and that the output has each phrase.
func (r Result) Exits(code int, phrases ...string) Result {
	r.t.Helper()
	if r.Process.ExitCode() != code {
		r.t.Fatalf("%s exited with %d, want %d:\n%s", r.command, r.Process.ExitCode(), code, r.Output)
	}
	for _, phrase := range phrases {
		if !Phrases(phrase).MatchString(r.Output) {
			r.t.Fatalf("%s does not say %q:\n%s", r.command, phrase, r.Output)
		}
	}
	return r
}

// Succeeds is Exits with 0.
func (r Result) Succeeds(phrases ...string) Result {
	r.t.Helper()
	return r.Exits(0, phrases...)
}

// Fails is Exits with 1.
func (r Result) Fails(phrases ...string) Result {
	r.t.Helper()
	return r.Exits(1, phrases...)
}

// Without checks that the output has none of the phrases.
func (r Result) Without(phrases ...string) Result {
	r.t.Helper()
	for _, phrase := range phrases {
		if Phrases(phrase).MatchString(r.Output) {
			r.t.Fatalf("%s says %q:\n%s", r.command, phrase, r.Output)
		}
	}
	return r
}
