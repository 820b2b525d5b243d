package lint

import (
	"slices"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/views"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/declared"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/findings"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/former/monitoring"
)

// The kinds of node, for comparing.
var (
	kinds     = views.NewCheckNode()
	request   = kinds.HTTPRequest()
	journey   = kinds.HTTPJourney()
	lookup    = kinds.DNSLookup()
	extract   = kinds.ExtractField()
	threshold = kinds.ThresholdAssert()
	table     = kinds.DecisionTable()
	output    = kinds.AlertOutput()

	probeKinds  = []family.Viewer{request, journey, kinds.TCPConnect(), kinds.TLSHandshake(), lookup}
	serverKinds = []family.Viewer{kinds.SRQLQuery(), kinds.PlatformPosture(), kinds.VantagePoint(), kinds.DeviceMetadata()}
)

type (
	probe  = declared.Probe
	sender = declared.Sender
)

// The values of target_binding.mode.
const (
	singleton      = monitoring.Singleton
	srqlDevices    = monitoring.Devices
	serviceTargets = monitoring.ServiceTargets
)

// evaluator is who turns the signals of a graph into a verdict.
type evaluator int

const (
	undecided evaluator = iota // it depends on a value that is not known yet
	onAgent
	onServer
)

type check struct {
	views.DeclarativeCheck
	nodes []*node
	edges []*edge
	// wired says that every node's kind and both ends of every edge are known.
	wired     bool
	evaluator evaluator
	findings  []findings.Finding
}

type node struct {
	views.CheckNode
	id      string
	kind    string // "" while it is not known
	config  family.View
	in, out []*edge
}

type edge struct {
	views.CheckEdge
	from, to *node // nil for an end that is unknown, or names no node
}

func (n *node) is(anyOf ...family.Viewer) bool {
	return n != nil && slices.ContainsFunc(anyOf, func(kind family.Viewer) bool { return kind.Attribute().Name == n.kind })
}

// parent is the node that feeds this one, if exactly one does.
func (n *node) parent() *node {
	if len(n.in) != 1 {
		return nil
	}
	return n.in[0].from
}

// probe is null for a node of another kind.
func (n *node) probe() probe {
	all := []probe{n.HTTPRequest(), n.HTTPJourney(), n.TCPConnect(), n.TLSHandshake(), n.DNSLookup()}
	return all[max(slices.IndexFunc(all, probe.IsKnown), 0)]
}

// requests returns the parts of a node that send an HTTP request.
func (n *node) requests() (all []sender) {
	if n.is(request) {
		return []sender{n.HTTPRequest()}
	}
	for _, step := range n.HTTPJourney().Steps().All() {
		all = append(all, step)
	}
	return all
}

func read(values family.Record) *check {
	c := &check{DeclarativeCheck: views.DeclarativeCheckOf(values)}
	c.wired = c.Nodes().IsKnown() && !c.Edges().IsUnknown()
	for _, item := range c.Nodes().All() {
		n := readNode(item)
		c.nodes, c.wired = append(c.nodes, n), c.wired && n.kind != "" && n.id != ""
	}
	for _, item := range c.Edges().All() {
		e := &edge{item, c.node(item.Source().Value()), c.node(item.Target().Value())}
		c.edges = append(c.edges, e)
		if e.from == nil || e.to == nil {
			c.wired = false
			continue
		}
		e.from.out, e.to.in = append(e.from.out, e), append(e.to.in, e)
	}
	c.evaluator = c.whoEvaluates()
	return c
}

func readNode(item views.CheckNode) *node {
	n := &node{CheckNode: item, id: item.ID().Value()}
	if kind, config := declared.KindOf(item); kind >= 0 {
		n.kind, n.config = config.Attribute().Name, config
	}
	return n
}

func (c *check) node(id string) *node {
	if i := slices.IndexFunc(c.nodes, func(n *node) bool { return n.id == id }); i >= 0 && id != "" {
		return c.nodes[i]
	}
	return nil
}

func (c *check) nodesOf(anyOf ...family.Viewer) []*node {
	return slices.DeleteFunc(slices.Clone(c.nodes), func(n *node) bool { return !n.is(anyOf...) })
}

func (c *check) kindsKnown() bool {
	return c.Nodes().IsKnown() && !slices.ContainsFunc(c.nodes, func(n *node) bool { return n.kind == "" })
}

// mode is "" while it is not known.
func (c *check) mode() string {
	if c.TargetBinding().IsNull() {
		return singleton
	}
	return c.TargetBinding().Mode().Value()
}

// agents returns the distinct agents that probes name, and how many probes name one that is not known yet.
func (c *check) agents() (named []string, unknown int) {
	for _, n := range c.nodesOf(probeKinds...) {
		if agent := n.probe().AgentID(); agent.IsUnknown() {
			unknown++
		} else if agent.IsKnown() && !slices.Contains(named, agent.Value()) {
			named = append(named, agent.Value())
		}
	}
	return named, unknown
}

func (c *check) whoEvaluates() evaluator {
	named, unknown := c.agents()
	switch {
	case len(c.nodesOf(serverKinds...)) > 0 || len(named) > 1:
		return onServer
	case c.kindsKnown() && len(named)+unknown <= 1 && len(c.nodesOf(probeKinds...)) > 0:
		return onAgent
	}
	return undecided
}

// names are the identifiers that a list declares.
type names struct {
	keys     []family.Text
	known    []string
	complete bool
}

func namesIn[T any](list family.List[T], key func(T) family.Text) names {
	found := names{complete: !list.IsUnknown()}
	for _, item := range list.All() {
		if name := key(item); name.IsKnown() {
			found.keys, found.known = append(found.keys, name), append(found.known, name.Value())
		} else if name.IsUnknown() {
			found.complete = false
		}
	}
	return found
}

// lacks reports whether a name is certainly not declared.
func (n names) lacks(name string) bool { return n.complete && !slices.Contains(n.known, name) }

func (c *check) nodeIDs() names   { return namesIn(c.Nodes(), views.CheckNode.ID) }
func (c *check) inputKeys() names { return namesIn(c.Inputs(), views.CheckInput.Key) }
