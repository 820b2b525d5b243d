package precondition

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/remote"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/lifecycle"
)

// EditedError says that someone changed an object after the plan.
type EditedError struct{ Attributes []string }

func (e *EditedError) Error() string { return "it was edited in " + strings.Join(e.Attributes, ", ") }

// Plan leaves the tag unknown after an update that writes.
func (p *Writer) Plan(_ context.Context, c *lifecycle.Change) {
	c.Volatile = append(c.Volatile, family.ETag)
}

// Observed lets state take a write's tag only when state agrees with the object. A tag that is newer than the values
// beside it would let the next write overwrite an edit that no plan has shown.
func (p *Writer) Observed(ctx context.Context, c *lifecycle.Change, seen lifecycle.Observation) {
	if !p.ifMatch || seen.Write == nil {
		return
	}
	drifted := c.Compare(ctx, c.State, seen.Object).Drifted(c.State, seen.Object, c.Watched(c.State))
	switch {
	case len(drifted) == 0:
		c.State[family.ETag] = seen.Object[family.ETag]
	case seen.Before != nil:
		c.State[family.ETag] = seen.Before[family.ETag]
	default:
		// A create has no earlier tag, so state takes the one that the object had when it was made.
		c.State[family.ETag] = types.StringValue(remote.TagAt(seen.Object.Text(family.InsertedAt)))
	}
}

// Explain names what a person changed.
func (p *Writer) Explain(_ context.Context, c *lifecycle.Change, f *lifecycle.Failure) {
	edited, ok := errors.AsType[*EditedError](f.Err)
	if !ok {
		return
	}
	what := "It now differs from what the plan saw in " + strings.Join(edited.Attributes, ", ") + "."
	for _, name := range edited.Attributes {
		if meaning := c.Markers[name]; meaning != "" {
			what += " " + meaning
		}
	}
	f.Summary = fmt.Sprintf("Someone changed %s after the plan", c.Subject(f.Values))
	f.Paragraphs = []string{
		what,
		"Their change was not overwritten. Plan again, and review the difference. To keep their edit, copy it into the configuration.",
	}
	if f.Verb == "destroy" {
		advice := cmp.Or(c.RefreshFirst(), "If you plan with -refresh=false, run `terraform apply -refresh-only` first.")
		f.Paragraphs = append(f.Paragraphs, advice)
	}
}
