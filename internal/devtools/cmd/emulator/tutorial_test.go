//go:build unix

package main

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/clitest"
)

func TestMain(m *testing.M) { clitest.Main(m) }

// terminal holds what a program has printed.
type terminal struct {
	mutex sync.Mutex
	text  strings.Builder
}

func (s *terminal) Write(text []byte) (int, error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return s.text.Write(text)
}

func (s *terminal) String() string {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return s.text.String()
}

// waitFor returns what the terminal shows past an offset, once that matches.
func (s *terminal) waitFor(t *testing.T, offset int, wanted *regexp.Regexp) string {
	t.Helper()
	deadline := time.Now().Add(2 * time.Minute)
	for !wanted.MatchString(s.String()[offset:]) {
		if time.Now().After(deadline) {
			t.Fatalf("the terminal never showed %s:\n%s", wanted, s.String()[offset:])
		}
		time.Sleep(20 * time.Millisecond)
	}
	return s.String()[offset:]
}

// varying is what differs from run to run: dates, times, durations, and the random end of a drill's name.
var varying = regexp.MustCompile(`\d{4}-\d\d-\d\d|\d\d(:\d\d)+|\(\d+ minutes?\)| +\d+ s  |-\w{8}\)`)

// outputPattern matches the output that the tutorial shows. A line of three dots stands for any lines.
func outputPattern(shown string) *regexp.Regexp {
	const wildcard = "\x00"
	quoted := regexp.QuoteMeta(varying.ReplaceAllString(shown, wildcard))
	quoted = strings.ReplaceAll(quoted, regexp.QuoteMeta("...\n"), `(?s:.*)`)
	return regexp.MustCompile(strings.ReplaceAll(quoted, wildcard, ".+"))
}

// reader has the tutorial's two terminals.
type reader struct {
	t            *testing.T
	pager, shell terminal
	keyboard     io.Writer
	lastOutput   string
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// newReader does what `make install` and `make emulator` do, in a folder that stands for the clone, and opens a shell there.
func newReader(t *testing.T) *reader {
	r := &reader{t: t}
	w := clitest.NewBareWorkspace(t)
	programs := t.TempDir()
	must(t, os.Symlink(clitest.CLI(), filepath.Join(programs, "terraform")))
	must(t, os.Mkdir(filepath.Join(w.Dir, "bin"), 0o755))
	must(t, os.Symlink(clitest.Binary(), filepath.Join(w.Dir, "bin/terraform-provider-serviceradar")))
	w.UseEmptyHome()
	w.Env["PATH"] = programs + ":" + os.Getenv("PATH")
	w.Exec(filepath.Join(clitest.Root(), "internal/devtools/scripts/install.sh"), clitest.Binary(), "1.0.0").Succeeds()

	stopped := make(chan error)
	go func() {
		arguments := []string{"-address", "127.0.0.1:0", "-env-file", filepath.Join(w.Dir, "bin/emulator.env")}
		stopped <- run(t.Context(), arguments, &r.pager, &r.pager)
	}()
	t.Cleanup(func() { must(t, <-stopped) })
	r.lastOutput = r.pager.waitFor(t, 0, regexp.MustCompile("Ctrl-C"))

	shell := w.Command("bash", "-e")
	shell.Stdout, shell.Stderr = &r.shell, &r.shell
	keyboard, err := shell.StdinPipe()
	must(t, err)
	must(t, shell.Start())
	t.Cleanup(func() { _ = shell.Wait() })
	r.keyboard = keyboard
	r.enter(`trap 'echo "[exit $?]"' EXIT`)
	return r
}

// enter types some commands into the shell, and returns their output. The first that fails ends the test.
func (r *reader) enter(commands string) string {
	r.t.Helper()
	offset := len(r.shell.String())
	_, err := fmt.Fprintf(r.keyboard, "{\n%s\n} </dev/null\necho '[done]'\n", commands)
	must(r.t, err)
	output := r.shell.waitFor(r.t, offset, regexp.MustCompile(`\[(done|exit \d+)\]\n`))
	output, succeeded := strings.CutSuffix(output, "[done]\n")
	if !succeeded {
		r.t.Fatalf("%s\nfailed:\n%s", commands, output)
	}
	return output
}

func (r *reader) configuration() string {
	return filepath.Join(strings.TrimSpace(r.enter("pwd")), "main.tf")
}

func (r *reader) follow(snippet clitest.Snippet) {
	r.t.Helper()
	switch snippet.Language {
	case "shell":
		r.lastOutput = r.enter(snippet.Code)
	case "terraform":
		must(r.t, os.WriteFile(r.configuration(), []byte(snippet.Code), 0o600))
	case "diff":
		removed, added, _ := strings.Cut(strings.TrimPrefix(snippet.Code, "-"), "\n+")
		text, err := os.ReadFile(r.configuration())
		must(r.t, err)
		edited := strings.Replace(string(text), removed+"\n", added, 1)
		must(r.t, os.WriteFile(r.configuration(), []byte(edited), 0o600))
	default:
		r.expect(snippet.Code)
	}
}

var startsWithATime = regexp.MustCompile(`^\d\d:`)

func (r *reader) expect(shown string) {
	r.t.Helper()
	if startsWithATime.MatchString(shown) {
		r.pager.waitFor(r.t, 0, outputPattern(shown))
	} else if !outputPattern(shown).MatchString(r.lastOutput) {
		r.t.Errorf("the tutorial shows\n%s\nand the output is\n%s", shown, r.lastOutput)
	}
}

func TestTheTutorialShowsWhatHappens(t *testing.T) {
	snippets := clitest.Snippets(t, "docs/guides/tutorial.md")
	if snippets[0].Code != "make install\nmake emulator\n" {
		t.Fatalf("newReader does not stand for\n%s", snippets[0].Code)
	}
	r := newReader(t)
	folder := t.TempDir()
	r.enter(fmt.Sprintf("mktemp() { echo %q; }", folder)) // so that the test's folder is removed
	for _, snippet := range snippets[1:] {
		r.follow(snippet)
	}
	r.enter("terraform plan -detailed-exitcode")
}
