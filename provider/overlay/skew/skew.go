// Package skew lets one provider serve servers and states that are older than some of its arguments. While such an
// argument is left out, it is not sent and replaces nothing. One that is written gets an error that says why it failed.
package skew

import (
	"context"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/lifecycle"
)

// Overlay is the same for every family, so a new field needs no mark.
type Overlay struct{ lifecycle.Base }

// Wrap implements lifecycle.Wrapper.
func (Overlay) Wrap(p *lifecycle.Parts) {
	p.Creator = creator{next: p.Creator}
	p.Writer = writer{next: p.Writer}
}

// createOnlyUnsetIn lists the arguments that only a create takes, and for which a state has no value.
func createOnlyUnsetIn(f *family.Family, state family.Record) []*family.Attribute {
	var unset []*family.Attribute
	for i := range f.Attributes {
		a := &f.Attributes[i]
		if a.Replaces && a.Mode != family.LeftAlone && !a.Strict && family.Null(state[a.Name]) {
			unset = append(unset, a)
		}
	}
	return unset
}

// Plan keeps a create-only argument that is new to state from replacing the object, unless it asks for another value
// than the server has.
func (Overlay) Plan(ctx context.Context, c *lifecycle.Change) {
	if !c.Updates() {
		return
	}
	for _, a := range createOnlyUnsetIn(c.Family, c.Prior) {
		if family.Null(c.Config[a.Name]) {
			c.Planned[a.Name] = a.Null()
			continue
		}
		// Without an answer, the plan shows a replacement for its reader to judge.
		object, err := c.Store.Get(ctx, c.Family, c.Prior)
		if err == nil && family.Known(object[a.Name]) && a.Same(c.Planned[a.Name], object[a.Name]) {
			c.AlreadySet = append(c.AlreadySet, a.Name)
		}
	}
}

// Observed implements lifecycle.Overlay.
func (Overlay) Observed(_ context.Context, c *lifecycle.Change, seen lifecycle.Observation) {
	if seen.Write != nil {
		reportDropped(c, seen)
		return
	}
	if seen.Before == nil {
		return
	}
	// In state, a value that nobody declared would look like one that was taken out of the configuration.
	for _, a := range createOnlyUnsetIn(c.Family, seen.Before) {
		if a.Mode != family.Required && !a.IsContractDefault(c.State[a.Name]) {
			c.State[a.Name] = a.Null()
		}
	}
}
