package clitest

import (
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"
)

// Result is a finished command. Its checks end the test when they fail.
type Result struct {
	Stdout  string
	Output  string // standard output, then standard error
	Process *os.ProcessState

	command string
	input   []string // what the command was given, and so could repeat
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

// Without checks that the output has none of the phrases. So that the check cannot outlive a rewording, each phrase
// must be in a string of the code that ships, in cliWording, or in the command's own variables or configuration.
func (r Result) Without(phrases ...string) Result {
	r.t.Helper()
	for _, phrase := range phrases {
		r.requireWording(phrase)
	}
	return r.WithoutValues(phrases...)
}

var formatVerb = regexp.MustCompile(`%[sqdv]`)

// Withoutf is Without for a message that is put together at run time. Only the text between the verbs is looked up.
func (r Result) Withoutf(format string, args ...any) Result {
	r.t.Helper()
	for _, text := range formatVerb.Split(format, -1) {
		if strings.TrimSpace(text) != "" {
			r.requireWording(text)
		}
	}
	return r.WithoutValues(fmt.Sprintf(format, args...))
}

// WithoutValues is Without for data that the test itself put elsewhere, such as the name of an object on the server.
func (r Result) WithoutValues(values ...string) Result {
	r.t.Helper()
	for _, value := range values {
		if Phrases(value).MatchString(r.Output) {
			r.t.Fatalf("%s says %q:\n%s", r.command, value, r.Output)
		}
	}
	return r
}

func (r Result) requireWording(phrase string) {
	r.t.Helper()
	if !canBeSaid(phrase, r.input) {
		r.t.Fatalf("%q is in no string that ships and not in the input of %s, so the check for its absence could never fail. "+
			"Give today's wording, or use Withoutf for a composed message and WithoutValues for the test's own data.", phrase, r.command)
	}
}
