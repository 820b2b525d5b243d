package check

import (
	"maps"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/families"
	"github.com/serviceradar/terraform-provider-serviceradar/gen/views"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/codec"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring/graph"
)

// omitDerived leaves out of state what the provider derives. prior is nil for a check that is adopted.
func omitDerived(state, remote, prior family.Record) family.Record {
	state, isShorthand := withShorthand(state, remote, prior)
	if !isShorthand {
		if prior == nil {
			state = omitDerivedEdgeIDs(state)
		}
		state = omitDerivedTimeouts(state, prior)
	}
	if !views.DeclarativeCheckOf(prior).AlertPolicy().OpenOnStatuses().IsNull() {
		return state
	}
	statuses := views.DeclarativeCheckOf(remote).AlertPolicy().OpenOnStatuses().Raw()
	if statuses.Equal(defaultStatuses(state)) {
		statuses = types.ListNull(types.StringType)
	}
	check := views.DeclarativeCheckOf(maps.Clone(state))
	return check.SetAlertPolicy(check.AlertPolicy().SetOpenOnStatuses(statuses)).Record()
}

func defaultStatuses(values family.Record) types.List {
	return codec.DefaultStatuses(codec.ParseCheck(values))
}

// omitDerivedEdgeIDs leaves out the IDs of edges, if all would be derived again.
func omitDerivedEdgeIDs(state family.Record) family.Record {
	bare := views.DeclarativeCheckOf(maps.Clone(state))
	edges := bare.Edges().All()
	if len(edges) == 0 {
		return state
	}
	for _, edge := range edges {
		edge.SetID(types.StringNull())
	}
	bare.SetEdges(edges...)
	derived := views.DeclarativeCheckOf(codec.WithEdgeIDs(bare.Record()))
	if !derived.Edges().Raw().Equal(views.DeclarativeCheckOf(state).Edges().Raw()) {
		return state
	}
	return bare.Record()
}

// omitDerivedTimeouts leaves out those that prior, which may be nil, does not give, if they would be derived again: all
// of them, or else those that are the agent's own.
func omitDerivedTimeouts(state, prior family.Record) family.Record {
	isWritten := map[string]bool{}
	for _, n := range codec.ParseCheck(prior).TimedProbes() {
		isWritten[n.ID.Value] = !n.TimeoutMs.IsNull()
	}
	isUnwritten := func(_ *graph.Check, n *graph.Node) bool { return !isWritten[n.ID.Value] }
	isAgentsOwn := func(c *graph.Check, n *graph.Node) bool { return isUnwritten(c, n) && n.TimeoutMs.Value == c.RunMs }

	if bare, comeBack := withoutTimeouts(state, isUnwritten); comeBack {
		return bare
	}
	if bare, comeBack := withoutTimeouts(state, isAgentsOwn); comeBack {
		return bare
	}
	return state
}

// withoutTimeouts leaves out the timeouts of some probes, and reports whether the same would be derived again.
func withoutTimeouts(state family.Record, which func(*graph.Check, *graph.Node) bool) (bare family.Record, comeBack bool) {
	c := codec.ParseCheck(state)
	leftOut := 0
	for _, n := range c.TimedProbes() {
		if which(c, n) && !n.TimeoutMs.IsNull() {
			n.TimeoutMs = monitoring.Open{}
			leftOut++
		}
	}
	if leftOut == 0 {
		return state, true
	}
	bare = codec.WithTimeouts(state, c)
	nodes := views.DeclarativeCheckOf(state).Nodes()
	derived := views.DeclarativeCheckOf(Normalizer{}.NormalizeConfig(bare)).Nodes()
	return bare, nodes.Attribute().Same(nodes.Raw(), derived.Raw())
}

// upgradeFromWholeObject takes state of schema version 0, which holds the server's whole object, as a refresh would.
func upgradeFromWholeObject(state family.Record) family.Record {
	object := maps.Clone(state)
	for _, local := range families.DeclarativeCheck.Local {
		delete(object, local.Name)
	}
	prior := views.DeclarativeCheckOf(maps.Clone(state))
	if hasShorthand(prior) {
		prior = views.DeclarativeCheckOf(omitImplied(state, nil))
	}
	// That version filled in this list, where today it is derived.
	if policy := prior.AlertPolicy(); slices.Equal(family.Values(policy.OpenOnStatuses()), []string{string(monitoring.Down)}) {
		prior.SetAlertPolicy(policy.SetOpenOnStatuses(types.ListNull(types.StringType)))
	}
	c := codec.ParseCheck(state)
	c.AssumeAgentTimeouts()
	return omitDerived(codec.WithTimeouts(state, c), Normalizer{}.NormalizeRemote(object, nil), prior.Record())
}
