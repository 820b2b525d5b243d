package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mattn/go-isatty"
)

// terminal types commands for the viewer.
type terminal struct {
	folder string
	env    []string
	colour bool
}

func newTerminal() terminal {
	// Nothing of the viewer's may point the demo at a real server, or change what the CLI does.
	inherited := slices.DeleteFunc(os.Environ(), func(entry string) bool {
		return strings.HasPrefix(entry, "SERVICERADAR_") || strings.HasPrefix(entry, "TF_") || strings.HasPrefix(entry, "TOFU_")
	})
	t := terminal{
		env:    append(inherited, "CHECKPOINT_DISABLE=1", "TF_INPUT=0", "TF_IN_AUTOMATION=1"),
		colour: isatty.IsTerminal(os.Stdout.Fd()) && os.Getenv("NO_COLOR") == "",
	}
	if !t.colour {
		t.export("TF_CLI_ARGS", "-no-color")
	}
	return t
}

func (t *terminal) export(name, value string) {
	t.env = append(t.env, name+"="+value)
}

func (t *terminal) highlight(line string) {
	if t.colour {
		line = "\033[1;36m" + line + "\033[0m"
	}
	fmt.Printf("\n%s\n", line)
}

// expect shows a command and its output. It must succeed, and print the text.
func (t *terminal) expect(ctx context.Context, text string, command ...string) error {
	return t.show(ctx, 0, text, command)
}

// expectRefusal is expect for a command that must fail.
func (t *terminal) expectRefusal(ctx context.Context, text string, command ...string) error {
	return t.show(ctx, 1, text, command)
}

func (t *terminal) show(ctx context.Context, exitCode int, text string, command []string) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	typed := strings.Join(append([]string{filepath.Base(command[0])}, command[1:]...), " ")
	t.highlight("$ " + typed)
	var output strings.Builder
	err := t.run(io.MultiWriter(&output, os.Stdout), command)
	if exit, failed := errors.AsType[*exec.ExitError](err); err != nil && (!failed || exit.ExitCode() != exitCode) {
		return fmt.Errorf("%s: %w", typed, err)
	} else if err == nil && exitCode != 0 {
		return fmt.Errorf("%s was not refused", typed)
	}
	// The CLI wraps its lines.
	if !strings.Contains(strings.Join(strings.Fields(output.String()), " "), text) {
		return fmt.Errorf("%s did not print %q", typed, text)
	}
	return nil
}

// quietly returns a command's output instead of showing it.
func (t *terminal) quietly(command ...string) (string, error) {
	var output strings.Builder
	if err := t.run(&output, command); err != nil {
		return "", fmt.Errorf("%s: %w\n%s", strings.Join(command, " "), err, &output)
	}
	return output.String(), nil
}

// run waits for the command even after Ctrl-C, which reaches it too: a killed CLI would leave its provider running.
func (t *terminal) run(output io.Writer, command []string) error {
	process := exec.Command(command[0], command[1:]...)
	process.Dir = t.folder
	process.Env = t.env
	process.Stdout, process.Stderr = output, output
	return process.Run()
}
