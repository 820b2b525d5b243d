package check

import (
	"context"
	"maps"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/attr"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/views"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/codec"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring/graph"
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
	c.Volatile = append(c.Volatile, planned.TemplateFingerprint().Name())
	// An apply plans again without a refresh, and cannot turn the update that was approved into a replacement. That is
	// where a credential that was unknown turns out to be null.
	if !c.Refreshed || len(c.Changed)+len(c.Respelled()) == 0 {
		return
	}
	if dropsBinding(codec.ParseCheck(c.Prior), codec.ParseCheck(c.Planned)) {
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
	prior := views.DeclarativeCheckOf(c.Prior)
	planned := views.DeclarativeCheckOf(c.Planned)
	derived := append(impliedArguments(prior), prior.AlertPolicy())
	changed := c.Compare(ctx).Changed(c.Prior, c.Planned, family.Names(derived...))

	// Under a shorthand, state does not say in which order the server has the graph, or what has drifted.
	nodesChange := slices.Contains(changed, planned.Nodes().Attribute().Name)
	if !hasShorthand(prior) || !nodesChange && !prior.GraphDrift().IsKnown() && !planned.Nodes().IsKnown() {
		return changed
	}
	if prior.HTTP().CredentialSecretID().IsKnown() {
		return append(changed, family.Names(impliedArguments(prior)...)...)
	}
	return append(changed, family.Names(graphArguments(prior)...)...)
}

// dropsBinding is false while the planned slots are not known.
func dropsBinding(prior, planned *graph.Check) bool {
	secretIsUnknown := planned.Shorthand != nil && planned.Shorthand.SecretID.IsUnknown()
	if planned.Bindings.IsUnknown() || secretIsUnknown {
		return false
	}
	for _, old := range prior.Bindings.Items {
		mayBeSame := func(b graph.CredentialBinding) bool { return b.Slot.IsUnknown() || b.Slot.Value == old.Slot.Value }
		if !slices.ContainsFunc(planned.Bindings.Items, mayBeSame) {
			return true
		}
	}
	return false
}

// BeforeWrite sends each argument as it is compared, with those whose meaning hangs on it.
func (*document) BeforeWrite(ctx context.Context, c *lifecycle.Change, writes *[]lifecycle.Write) {
	prior := codec.ParseCheck(c.Prior)
	planned := codec.Check(c.Planned)
	if dropsBinding(prior, planned) {
		c.Diags.AddWarning("A credential stays bound to "+c.Subject(c.Prior), "Only replacing a check removes a binding, and the plan did not "+
			"foresee that one would go. Until you apply with -replace=ADDRESS, the credential cannot be deleted.")
	}
	if c.Updates() {
		c.Changed = append(c.Changed, derivedChanges(ctx, c)...)
	}
	if c.Updates() && len(c.Changed) > 0 && len(*writes) == 0 {
		*writes = []lifecycle.Write{{Operation: c.Family.Update}}
	}

	compared := c.Family.Sendable(Normalizer{}.NormalizeConfig(c.Planned), normalizedToSend(c, prior, planned))
	// The agent's own timeout is compared, and not sent.
	var sentNodes family.Record
	if nodes := views.DeclarativeCheckOf(c.Planned).Nodes(); c.Touches(nodes) {
		sentNodes = c.Family.Sendable(codec.WriteCheck(c.Planned, planned), family.Names(nodes))
	}
	for i := range *writes {
		write := &(*writes)[i]
		write.Target = records.Merged(write.Target, compared)
		write.Call.Values = records.Merged(codec.WithEdgeIDs(write.Target), sentNodes)
	}
}

// normalizedToSend names the arguments that a write must carry in their normalized form.
func normalizedToSend(c *lifecycle.Change, prior, planned *graph.Check) []string {
	check := views.DeclarativeCheckOf(c.Planned)
	var arguments []family.Viewer
	for _, argument := range append(impliedArguments(check), check.AlertPolicy(), check.Inputs()) {
		if c.Touches(argument) {
			arguments = append(arguments, argument)
		}
	}
	if c.Touches(check.Inputs(), check.ParameterOverrides()) { // an input's type decides how its override is sent
		arguments = append(arguments, check.ParameterOverrides())
	}
	// A node that keeps its ID and changes its kind no longer fits the handles of the server's edges.
	changesHandle := func(e *graph.Edge) bool { return prior.DefaultSourceHandle(e) != planned.DefaultSourceHandle(e) }
	if slices.ContainsFunc(planned.Edges.Items, changesHandle) {
		arguments = append(arguments, check.Edges())
	}
	return family.Names(arguments...)
}
