// Package check holds what is particular to declarative checks.
package check

import (
	"context"
	"maps"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/attr"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/views"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/records"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/lifecycle"
)

// document handles what the server would fill in, and what no update can do.
type document struct{ lifecycle.Base }

// Plan implements lifecycle.Overlay.
func (*document) Plan(ctx context.Context, c *lifecycle.Change) {
	if !c.Updates() {
		return
	}
	planned := views.DeclarativeCheckOf(c.Planned)
	c.Changed = append(c.Changed, derivedChanges(ctx, c)...)
	c.Volatile = append(c.Volatile, family.Names(planned.TemplateFingerprint())...)
	// An apply plans again without a refresh, and cannot turn the update that was approved into a replacement. That is
	// where a credential that was unknown turns out to be null.
	if c.Refreshed && len(c.Changed)+len(c.Respelled()) > 0 && dropsBinding(c.Prior, c.Planned) {
		c.Forcing = append(c.Forcing, family.Names(planned.CredentialBindings(), planned.HTTP())...)
		c.Diags.AddWarning("Dropping a credential replaces "+c.Subject(c.Prior), "No route removes a binding, so the check is deleted and "+
			"created again, and loses its verdicts. To keep it, bind the slot to another secret instead.")
	}
}

// derivedChanges names the arguments that change because another does: a graph with its shorthand, its timeouts with
// the schedule, and the statuses that alert with a limit.
func derivedChanges(ctx context.Context, c *lifecycle.Change) []string {
	if maps.EqualFunc(c.Prior, c.Planned, attr.Value.Equal) {
		return nil
	}
	prior, planned := views.DeclarativeCheckOf(c.Prior), views.DeclarativeCheckOf(c.Planned)
	changed := c.Compare(ctx).Changed(c.Prior, c.Planned, family.Names(append(graphParts(prior), prior.AlertPolicy())...))
	// Under a shorthand, state does not say in which order the server has the graph, or what has drifted.
	nodes, edges := planned.Nodes().Attribute().Name, planned.Edges().Attribute().Name
	if _, wasShort := shorthandIn(prior); wasShort && (prior.GraphDrift().IsKnown() || planned.Nodes().IsKnown() || slices.Contains(changed, nodes)) {
		changed = append(changed, nodes, edges)
		if prior.HTTP().CredentialSecretID().IsKnown() {
			changed = append(changed, family.Names(graphParts(prior)...)...)
		}
	}
	return changed
}

// dropsBinding is false while the planned slots are not known.
func dropsBinding(prior, planned family.Record) bool {
	kept := views.DeclarativeCheckOf(Expanded(planned)).CredentialBindings()
	return !kept.IsUnknown() && slices.ContainsFunc(views.DeclarativeCheckOf(Expanded(prior)).CredentialBindings().All(), func(old views.CheckBinding) bool {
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
	meant := views.DeclarativeCheckOf(Normalizer{}.NormalizeConfig(c.Planned))
	again := slices.DeleteFunc(append(graphParts(meant), meant.AlertPolicy(), meant.Inputs()), func(argument family.Viewer) bool { return !c.Touches(argument) })
	if c.Touches(meant.Inputs(), meant.ParameterOverrides()) { // an input's type decides how its override is sent
		again = append(again, meant.ParameterOverrides())
	}
	if changesHandles(views.DeclarativeCheckOf(Expanded(c.Prior)), meant) {
		again = append(again, meant.Edges())
	}
	for i, w := range *writes {
		target := records.Merged(w.Target, c.Family.Sendable(meant.Record(), family.Names(again...)))
		sent := withEdgeIDs(target)
		if c.Touches(meant.Nodes()) { // the agent's own timeout is compared, and not sent
			sent = records.Merged(sent, c.Family.Sendable(withFittedTimeouts(Expanded(c.Planned)), family.Names(meant.Nodes())))
		}
		(*writes)[i].Target, (*writes)[i].Call.Values = target, sent
	}
}
