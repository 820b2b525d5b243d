package check

import (
	"maps"
	"slices"
	"strconv"
	"sync"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/codec"

	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/views"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/declared"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/findings"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/former/monitoring"
)

// timeoutSetters has, for each kind of probe that takes a timeout, the function that sets it.
var timeoutSetters = map[monitoring.Kind]func(views.CheckNode, types.String){
	monitoring.HTTPRequest:  func(n views.CheckNode, ms types.String) { n.SetHTTPRequest(n.HTTPRequest().SetTimeoutMs(ms)) },
	monitoring.TCPConnect:   func(n views.CheckNode, ms types.String) { n.SetTCPConnect(n.TCPConnect().SetTimeoutMs(ms)) },
	monitoring.TLSHandshake: func(n views.CheckNode, ms types.String) { n.SetTLSHandshake(n.TLSHandshake().SetTimeoutMs(ms)) },
	monitoring.DNSLookup:    func(n views.CheckNode, ms types.String) { n.SetDNSLookup(n.DNSLookup().SetTimeoutMs(ms)) },
}

// chooser sees a probe's present timeout, and returns it to keep it.
type chooser func(id string, present types.String) types.String

// retime gives probes the timeouts that are chosen, and reports whether any is new.
func retime(nodes []views.CheckNode, choose chooser) (changed bool) {
	for _, n := range nodes {
		kind, _ := declared.KindOf(n)
		if set := timeoutSetters[kind]; set != nil {
			present := []declared.Probe{n.HTTPRequest(), n.HTTPJourney(), n.TCPConnect(), n.TLSHandshake(), n.DNSLookup()}[kind].TimeoutMs().Canonical()
			if chosen := choose(n.ID().Value(), present); !chosen.Equal(present) {
				set(n, chosen)
				changed = true
			}
		}
	}
	return changed
}

func retimed(values family.Record, choose chooser) family.Record {
	if nodes := views.DeclarativeCheckOf(values).Nodes().All(); retime(nodes, choose) {
		return views.DeclarativeCheckOf(maps.Clone(values)).SetNodes(nodes...).Record()
	}
	return values
}

// fitting chooses the timeouts that are left out. The agent's own default is the whole run, and a run that takes all of
// its time reports nothing.
func fitting(values family.Record, nodes []views.CheckNode, edges []views.CheckEdge) chooser {
	optedOut := slices.Contains(codec.AcceptedFindings(values), findings.NoVerdictOnHang.Name)
	graph := sync.OnceValue(func() *monitoring.Check {
		return declared.Graph(values, slices.DeleteFunc(slices.Clone(nodes), func(n views.CheckNode) bool { kind, _ := declared.KindOf(n); return kind == monitoring.DecisionTable }), edges)
	})
	return func(id string, present types.String) types.String {
		if optedOut || !present.IsNull() || graph().Node(id) == nil {
			return present
		}
		if ms, fits := graph().Fit(graph().Node(id)); fits {
			return literal(strconv.FormatInt(ms, 10))
		}
		return present
	}
}

func withFittedTimeouts(values family.Record) family.Record {
	check := views.DeclarativeCheckOf(values)
	nodes := check.Nodes().All()
	if retime(nodes, fitting(values, nodes, check.Edges().All())) {
		return views.DeclarativeCheckOf(maps.Clone(values)).SetNodes(nodes...).Record()
	}
	return values
}

func wholeRun(values family.Record) types.String {
	return literal(strconv.FormatInt(1000*views.DeclarativeCheckOf(values).Schedule().TimeoutSeconds().OrDefault().ValueInt64(), 10))
}

// withAgentsTimeouts spells out what the agent takes a missing timeout for, so that a plan can show its change.
func withAgentsTimeouts(values family.Record) family.Record {
	return retimed(values, func(_ string, present types.String) types.String {
		if present.IsNull() {
			return wholeRun(values)
		}
		return present
	})
}

// withoutDerivedTimeouts leaves out those that before, which may be nil, does not give, if they would be derived again:
// all of them, or else those that are the agent's own.
func withoutDerivedTimeouts(state, before family.Record) family.Record {
	written := map[string]bool{}
	retimed(before, func(id string, present types.String) types.String {
		written[id] = !present.IsNull()
		return present
	})
	nodes := views.DeclarativeCheckOf(state).Nodes()
	for _, all := range []bool{true, false} {
		bare := retimed(state, func(id string, present types.String) types.String {
			if written[id] || !all && !present.Equal(wholeRun(state)) {
				return present
			}
			return types.StringNull()
		})
		if views.DeclarativeCheckOf(bare).Nodes().Raw().Equal(nodes.Raw()) ||
			nodes.Attribute().Same(nodes.Raw(), views.DeclarativeCheckOf(withAgentsTimeouts(withFittedTimeouts(bare))).Nodes().Raw()) {
			return bare
		}
	}
	return state
}
