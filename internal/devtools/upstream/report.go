package upstream

import (
	"fmt"
	"slices"
	"strings"
)

// Report says what has become of each source file.
type Report struct {
	Head  string // the checkout's commit
	Files []File
}

// HasChanges reports whether a family must be read again.
func (r Report) HasChanges() bool { return len(r.with(Changed, Missing)) > 0 }

func (r Report) with(outcomes ...Outcome) []File {
	return slices.DeleteFunc(slices.Clone(r.Files), func(f File) bool { return !slices.Contains(outcomes, f.Outcome) })
}

// Markdown lists the files by family: first those to read again, then those that could not be compared.
func (r Report) Markdown() string {
	changed, undecided := r.with(Changed, Missing), r.with(CommitUnknown, CommitAbsent)
	text := fmt.Sprintf("## Source files at `%s`\n\n%d changed, %d unchanged, %d could not be compared.\n",
		r.Head, len(changed), len(r.with(Unchanged)), len(undecided))
	if len(changed) > 0 {
		text += "\n### Changed since they were read\n\n" + byFamily(changed)
	}
	if len(undecided) > 0 {
		text += "\n### Not compared\n\n" + byFamily(undecided)
	}
	return text
}

func byFamily(files []File) string {
	var text strings.Builder
	for i, file := range files {
		if i == 0 || files[i-1].Family != file.Family {
			fmt.Fprintf(&text, "- **%s**\n", file.Family)
		}
		fmt.Fprintf(&text, "  - `%s`: %s\n", file.Path, file.describe())
	}
	return text.String()
}

func (f File) describe() string {
	switch f.Outcome {
	case Missing:
		return "moved or deleted"
	case CommitUnknown:
		return "read at an unknown commit, last changed at " + f.LastChange
	case CommitAbsent:
		return "read at " + f.Commit + ", which this checkout lacks; last changed at " + f.LastChange
	default:
		return "read at " + f.Commit + ", last changed at " + f.LastChange
	}
}
