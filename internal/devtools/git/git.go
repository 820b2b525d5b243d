// Package git runs git for the tools that read a repository's history.
package git

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"strings"
)

// Repository is a folder in a working tree.
type Repository string

// Output runs git there. An error holds what git printed.
func (r Repository) Output(ctx context.Context, arguments ...string) ([]byte, error) {
	command := exec.CommandContext(ctx, "git", arguments...)
	command.Dir = string(r)
	output, err := command.Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && len(exit.Stderr) > 0 {
		err = errors.New(strings.TrimSpace(string(exit.Stderr)))
	}
	if err != nil {
		return nil, fmt.Errorf("git %s: %w", arguments[0], err)
	}
	return output, nil
}

// Line is Output without the final newline.
func (r Repository) Line(ctx context.Context, arguments ...string) (string, error) {
	output, err := r.Output(ctx, arguments...)
	return strings.TrimSpace(string(output)), err
}

// Commit returns the hash of the commit that a ref names.
func (r Repository) Commit(ctx context.Context, ref string) (string, error) {
	return r.Line(ctx, "rev-parse", "--verify", "--quiet", "--end-of-options", ref+"^{commit}")
}

// HasCommit reports whether a ref names a commit.
func (r Repository) HasCommit(ctx context.Context, ref string) bool {
	_, err := r.Commit(ctx, ref)
	return err == nil
}
