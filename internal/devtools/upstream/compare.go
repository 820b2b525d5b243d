package upstream

import (
	"context"
	"fmt"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/devtools/git"
	"github.com/serviceradar/terraform-provider-serviceradar/openapi"
)

// Outcome is what has become of a source file.
type Outcome int

// The outcomes.
const (
	Unchanged     Outcome = iota
	Changed               // it differs from what was read
	Missing               // the checkout has no such file
	CommitUnknown         // nobody knows which revision was read
	CommitAbsent          // the checkout lacks the commit that was read, which may never have been merged
)

// File is the outcome for one source.
type File struct {
	Source
	Outcome    Outcome
	LastChange string // the commit and date at which the checkout's file last changed
}

// Compare compares the head of a checkout with the sources that the contract was written from.
func Compare(ctx context.Context, checkout string) (Report, error) {
	sources, err := ReadSources(openapi.Sources)
	if err != nil {
		return Report{}, err
	}
	return CompareSources(ctx, checkout, sources)
}

// CompareSources is Compare for any list of sources.
func CompareSources(ctx context.Context, checkout string, sources []Source) (Report, error) {
	repository := git.Repository(checkout)
	head, err := repository.Line(ctx, "rev-parse", "--short", "HEAD")
	if err != nil {
		return Report{}, fmt.Errorf("%s is not a checkout of ServiceRadar: %w", checkout, err)
	}
	if shallow, _ := repository.Line(ctx, "rev-parse", "--is-shallow-repository"); shallow == "true" {
		return Report{}, fmt.Errorf("%s is a shallow clone, which lacks the commits that were read: run `git fetch --unshallow` there", checkout)
	}
	report := Report{Head: head}
	for _, source := range sources {
		file, err := compareFile(ctx, repository, source)
		if err != nil {
			return Report{}, err
		}
		report.Files = append(report.Files, file)
	}
	return report, nil
}

func compareFile(ctx context.Context, repository git.Repository, source Source) (File, error) {
	file := File{Source: source}
	pathspec := ":(glob)" + source.Path
	present, err := repository.Line(ctx, "ls-files", "--", pathspec)
	if err != nil || present == "" {
		file.Outcome = Missing
		return file, err
	}
	file.Outcome, err = outcomeSince(ctx, repository, source.Commit, pathspec)
	if err != nil || file.Outcome == Unchanged {
		return file, err
	}
	file.LastChange, err = repository.Line(ctx, "log", "-1", "--format=%h (%cs)", "--", pathspec)
	return file, err
}

func outcomeSince(ctx context.Context, repository git.Repository, commit, pathspec string) (Outcome, error) {
	if commit == unknownCommit {
		return CommitUnknown, nil
	}
	if !repository.HasCommit(ctx, commit) {
		return CommitAbsent, nil
	}
	differing, err := repository.Line(ctx, "diff", "--name-only", "--no-renames", commit, "HEAD", "--", pathspec)
	if differing == "" {
		return Unchanged, err
	}
	return Changed, err
}
