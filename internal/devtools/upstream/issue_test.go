package upstream_test

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

func TestTheWeeklyJobKeepsOneIssue(t *testing.T) {
	// The stand-in for gh logs what it is asked to change, and lists the issue in OPEN.
	const gh = `#!/bin/sh
if [ "$2" = list ]; then echo "$OPEN"; exit; fi
echo "$2 $3" >>"$LOG"
for last; do :; done
if [ -f "$last" ]; then cat "$last" >>"$LOG"; fi
`
	for _, c := range []struct {
		open, exit, want string
		fails            bool
	}{
		{open: "", exit: "0", want: ""},
		{open: "", exit: "1", want: "create --title\nreport\n"},
		{open: "7", exit: "1", want: "edit 7\nreport\n"},
		{open: "7", exit: "0", want: "close 7\n"},
		{open: "7", exit: "2", want: "", fails: true},
	} {
		folder := t.TempDir()
		log := filepath.Join(folder, "log")
		if err := errors.Join(os.WriteFile(filepath.Join(folder, "gh"), []byte(gh), 0o700), os.WriteFile(log, nil, 0o600)); err != nil {
			t.Fatal(err)
		}
		command := exec.CommandContext(t.Context(), "../scripts/upstream-issue.sh", "sh", "-c", "echo report; exit "+c.exit)
		command.Env = []string{"PATH=" + folder + ":" + os.Getenv("PATH"), "OPEN=" + c.open, "LOG=" + log}
		output, err := command.CombinedOutput()
		got, _ := os.ReadFile(log)
		if string(got) != c.want || (err != nil) != c.fails {
			t.Errorf("with issue %q and exit code %s, gh was asked %q, want %q (%v)\n%s", c.open, c.exit, got, c.want, err, output)
		}
	}
}
