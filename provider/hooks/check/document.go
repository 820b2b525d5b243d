// Package check holds what is particular to declarative checks.
package check

import (
	"context"
	"slices"
	"sync"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/views"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/finding"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/records"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/lifecycle"
)

// Overlays are a check's parts. The graph is planned before anything reads it.
func Overlays() []lifecycle.Overlay {
	return []lifecycle.Overlay{shorthands{}, &document{}, refusals{}, &alerts{}}
}

// document handles what the server would fill in, and what no update can do.
type document struct {
	lifecycle.Base
	refreshed sync.Map // the IDs of the checks that this run has read
}

// Observed implements lifecycle.Overlay.
func (d *document) Observed(_ context.Context, _ *lifecycle.Change, seen lifecycle.Observation) {
	if seen.Write == nil {
		d.refreshed.Store(seen.Object.Text(family.ID), true)
	}
}

// Plan implements lifecycle.Overlay.
func (d *document) Plan(ctx context.Context, c *lifecycle.Change) {
	if !c.Updates() {
		return
	}
	planned := views.DeclarativeCheckOf(c.Planned)
	c.Changed = append(c.Changed, derivedChanges(ctx, c)...)
	c.Volatile = append(c.Volatile, family.Names(planned.TemplateFingerprint())...)
	// An apply plans again without a refresh, and cannot turn the update that was approved into a replacement. That is
	// where a credential that was unknown turns out to be null.
	if _, refreshed := d.refreshed.Load(c.Prior.Text(family.ID)); refreshed && dropsBinding(c.Prior, c.Planned) {
		c.Forcing = append(c.Forcing, family.Names(planned.CredentialBindings())...)
		c.Diags.AddWarning("Dropping a credential replaces "+c.Subject(c.Prior), "No route removes a binding, so the check is deleted and "+
			"created again, and loses its verdicts. To keep it, bind the slot to another secret instead.")
	}
}

// derivedChanges names the nodes when their timeouts change with another argument.
func derivedChanges(ctx context.Context, c *lifecycle.Change) []string {
	if len(c.Respelled()) == 0 && c.Planned[finding.Argument].Equal(c.Prior[finding.Argument]) {
		return nil
	}
	return c.Compare(ctx).Changed(c.Prior, c.Planned, family.Names(views.DeclarativeCheckOf(nil).Nodes()))
}

// dropsBinding is false while the planned slots are not known.
func dropsBinding(prior, planned family.Record) bool {
	kept := views.DeclarativeCheckOf(planned).CredentialBindings()
	return !kept.IsUnknown() && slices.ContainsFunc(views.DeclarativeCheckOf(prior).CredentialBindings().All(), func(old views.CheckBinding) bool {
		return !slices.ContainsFunc(kept.All(), func(b views.CheckBinding) bool { return b.Slot().IsUnknown() || b.Slot().Value() == old.Slot().Value() })
	})
}

// BeforeWrite sends each argument as it is compared, with those whose meaning hangs on it.
func (*document) BeforeWrite(ctx context.Context, c *lifecycle.Change, writes *[]lifecycle.Write) {
	if dropsBinding(c.Prior, c.Planned) {
		c.Diags.AddWarning("A credential stays bound to "+c.Subject(c.Prior), "Only replacing a check removes a binding, and the plan did not "+
			"foresee that one would go. Until you apply with -replace=ADDRESS, the credential cannot be deleted.")
	}
	if c.Updates() {
		if c.Changed = append(c.Changed, derivedChanges(ctx, c)...); len(c.Changed) > 0 && len(*writes) == 0 {
			*writes = []lifecycle.Write{{Operation: c.Family.Update}}
		}
	}
	meant := views.DeclarativeCheckOf(Normalizer{}.Declared(c.Planned))
	var again []family.Viewer
	if c.Touches(meant.Nodes()) {
		again = append(again, meant.Nodes())
	}
	if c.Touches(meant.Inputs()) {
		again = append(again, meant.Inputs())
	}
	if c.Touches(meant.Inputs(), meant.ParameterOverrides()) { // an input's type decides how its override is sent
		again = append(again, meant.ParameterOverrides())
	}
	if c.Touches(meant.Edges()) || changesHandles(views.DeclarativeCheckOf(c.Prior), meant) {
		again = append(again, meant.Edges())
	}
	for i, w := range *writes {
		target := records.Merged(w.Target, c.Family.Sendable(meant.Record(), family.Names(again...)))
		sent := withEdgeIDs(target)
		if c.Touches(meant.Nodes()) { // the agent's own timeout is compared, and not sent
			sent = records.Merged(sent, c.Family.Sendable(withFittedTimeouts(c.Planned), family.Names(meant.Nodes())))
		}
		(*writes)[i].Target, (*writes)[i].Call.Values = target, sent
	}
}
