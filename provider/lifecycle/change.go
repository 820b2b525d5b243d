package lifecycle

import (
	"context"
	"crypto/rand"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/diag"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/records"
)

// Change is one call from Terraform about one object, as the parts see it.
type Change struct {
	*Parts

	Config  family.Record // the only record that holds write-only values; nil in a read or a destroy
	Prior   family.Record // nil in a create
	Planned family.Record // nil in a read or a destroy
	// State is what will be recorded. During an apply it advances with each write that lands.
	State family.Record

	// Replacement is set in the plan of a create that takes another object's place.
	Replacement *Replacement
	// Changed names the arguments that an update sends. Overlay.Plan may name one that only looks unchanged, and the
	// lifecycle adds the rest.
	Changed []string
	// Forcing names the arguments that make an update a replacement. Overlay.Plan may add to it.
	Forcing []string
	// AlreadySet is filled by Overlay.Plan with the create-only arguments that the server has as planned, and state lacks.
	AlreadySet []string
	// Rewrites is set by Overlay.Plan when an update writes something although no argument changes.
	Rewrites bool
	// Volatile names the computed attributes that are unknown after an update that writes. Overlay.Plan may add to it.
	Volatile []string
	// SkipDelete is set by Overlay.Plan when a destroy will leave the object alone, and so needs no review.
	SkipDelete bool
	// Refreshed says that the object was read just before this plan. That never holds in an apply, or with -refresh=false.
	Refreshed bool
	// ConfigUnchanged says, from Overlay.Review on, that whatever the plan changes has drifted on the server.
	ConfigUnchanged bool

	Private PrivateState
	Diags   *diag.Diagnostics

	importing bool // this is the read that completes an import
}

// Replacement describes the object that a planned create replaces. Terraform plans a replacement twice: first as an
// update, then as a create whose warnings it drops.
type Replacement struct {
	Prior family.Record
	// Forced says that a changed argument causes the replacement, so that the first plan knew of it. It is false for -replace.
	Forced bool
	// Preview marks the create as the first plan foresees it, which is where warnings are still shown.
	Preview bool
}

// Creates reports whether the change is a create.
func (c *Change) Creates() bool { return c.Prior == nil && c.Planned != nil }

// Updates reports whether the change is an update, which may turn out to change nothing.
func (c *Change) Updates() bool { return c.Prior != nil && c.Planned != nil }

// Destroys reports, in a plan, whether the change is a destroy.
func (c *Change) Destroys() bool { return c.Planned == nil }

// Sets reports whether a create or an update gives any of the named arguments a new value.
func (c *Change) Sets(names ...string) bool {
	if c.Creates() {
		return true
	}
	return slices.ContainsFunc(names, func(name string) bool { return slices.Contains(c.Changed, name) })
}

// Touches reports the same as Sets, for arguments that are given as fields of a view.
func (c *Change) Touches(arguments ...family.Viewer) bool {
	return c.Sets(family.Names(arguments...)...)
}

// Respelled names the arguments of an update that are not the same to the letter as in state.
func (c *Change) Respelled() []string {
	return slices.DeleteFunc(c.Family.Writable(), func(name string) bool { return c.Planned[name].Equal(c.Prior[name]) })
}

// KeepSpelling plans the prior value of an attribute whose meaning is unchanged. Terraform allows that only when
// neither value is null, so "" against null is an update that sends nothing.
func (c *Change) KeepSpelling(name string) {
	if family.Known(c.Prior[name]) && family.Known(c.Planned[name]) {
		c.Planned[name] = c.Prior[name]
	}
}

// Send adds an argument that the provider derives to the first of a change's writes. It adds an update if there is no write.
func (c *Change) Send(writes *[]Write, name string, value attr.Value) {
	if len(*writes) == 0 {
		*writes = []Write{{Operation: c.Family.Update}}
	}
	w := &(*writes)[0]
	w.Target = records.Merged(w.Target, family.Record{name: value})
	w.Call.Values = records.Merged(w.Call.Values, family.Record{name: value})
}

// Subject names an object in a message.
func (p *Parts) Subject(values family.Record) string {
	if title := p.Family.Title(values); title != "" {
		return fmt.Sprintf("%s %q", p.Family.Noun, title)
	}
	return strings.TrimSpace(p.Family.Noun + " " + p.Family.KeyOf(values))
}

// Apply sends a write through the family's Writer, and records in State what landed.
func (c *Change) Apply(ctx context.Context, w Write) (Outcome, error) {
	outcome, err := c.Writer.Write(ctx, c, w)
	if err != nil {
		return outcome, err
	}
	before := c.State
	c.State = maps.Clone(before)
	for name, answered := range outcome.Object {
		_, isMarker := c.Markers[name]
		switch {
		case w.Target.Has(name):
			c.State[name] = c.Family.Attribute(name).Resolved(w.Target[name], answered)
		case isMarker:
			// A marker that this write did not move may show someone else's edit, which state must not take in unseen.
			if slices.Contains(w.Moves, name) {
				c.State[name] = answered
			}
		case family.Unknown(c.Planned[name]):
			c.State[name] = answered
		}
	}
	c.observe(ctx, Observation{Object: outcome.Object, Write: &w, Before: before})
	return outcome, nil
}

// observe shows every overlay the object that the server has just returned.
func (c *Change) observe(ctx context.Context, seen Observation) {
	if c.Entry() == "" {
		entryKey.Store(c, rand.Text())
	}
	for _, overlay := range c.Overlays {
		overlay.Observed(ctx, c, seen)
	}
}

// acceptAbsence asks every overlay whether an absent object may leave state, until one refuses.
func (c *Change) acceptAbsence(ctx context.Context) {
	for _, overlay := range c.Overlays {
		overlay.Absent(ctx, c)
		if c.Diags.HasError() {
			return
		}
	}
}
