package checklint

import (
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/path"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/families"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
)

var (
	fields    = families.DeclarativeCheckFields
	kinds     = fields.Nodes
	request   = kinds.HttpRequest
	journey   = kinds.HttpJourney
	extract   = kinds.ExtractField
	threshold = kinds.ThresholdAssert
	table     = kinds.DecisionTable
	targets   = fields.TargetBinding

	probeKinds  = []handle{request, journey, kinds.TcpConnect, kinds.TlsHandshake, kinds.DnsLookup}
	serverKinds = []handle{kinds.SrqlQuery, kinds.PlatformPosture, kinds.VantagePoint, kinds.DeviceMetadata}
)

// The values of target_binding.mode.
const (
	singleton      = "singleton"
	srqlDevices    = "srql_devices"
	serviceTargets = "service_targets"
)

// evaluator is who turns the signals of a graph into a verdict.
type evaluator int

const (
	undecided evaluator = iota // it depends on a value that is not known yet
	onAgent
	onServer
)

type check struct {
	values family.Record
	nodes  []*node
	edges  []*edge
	// wired says that every node's kind and both ends of every edge are known.
	wired     bool
	evaluator evaluator
	findings  []Finding
}

type node struct {
	value
	id      string
	kind    string // "" while it is not known
	config  value
	in, out []*edge
}

type edge struct {
	value
	from, to *node // nil for an end that is unknown, or names no node
}

func (n *node) is(anyOf ...handle) bool {
	return n != nil && slices.ContainsFunc(anyOf, func(kind handle) bool { return kind.Name() == n.kind })
}

// parent is the node that feeds this one, if exactly one does.
func (n *node) parent() *node {
	if len(n.in) != 1 {
		return nil
	}
	return n.in[0].from
}

// requests returns the parts of a node that send an HTTP request. A step has the keys of a request.
func (n *node) requests() []value {
	if n.is(request) {
		return []value{n.config}
	}
	return n.config.get(journey.Steps.Handle).items()
}

func read(values family.Record) *check {
	c := &check{values: family.Record{}}
	for _, name := range families.DeclarativeCheck.Writable() {
		c.values[name] = families.DeclarativeCheck.Attribute(name).Canonical(values[name])
	}
	c.wired = c.get(kinds).known() && !c.get(fields.Edges).unknown()
	for _, item := range c.get(kinds).items() {
		n := readNode(item)
		c.nodes, c.wired = append(c.nodes, n), c.wired && n.kind != "" && n.id != ""
	}
	for _, item := range c.get(fields.Edges).items() {
		e := &edge{item, c.node(item.get(fields.Edges.Source).text()), c.node(item.get(fields.Edges.Target).text())}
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

func readNode(item value) *node {
	n := &node{value: item, id: item.get(kinds.Id).text()}
	var set []value
	for _, member := range item.attribute.Fields {
		if config := item.member(member.Name); member.Variant && config.known() {
			set = append(set, config)
		}
	}
	if len(set) == 1 {
		n.kind, n.config = set[0].attribute.Name, set[0]
	}
	return n
}

func (c *check) get(h handle) value { return c.argument(h.Name()) }

func (c *check) argument(name string) value {
	return value{path.Root(name), families.DeclarativeCheck.Attribute(name), c.values[name]}
}

func (c *check) node(id string) *node {
	if i := slices.IndexFunc(c.nodes, func(n *node) bool { return n.id == id }); i >= 0 && id != "" {
		return c.nodes[i]
	}
	return nil
}

func (c *check) nodesOf(anyOf ...handle) []*node {
	return slices.DeleteFunc(slices.Clone(c.nodes), func(n *node) bool { return !n.is(anyOf...) })
}

func (c *check) kindsKnown() bool {
	return c.get(kinds).known() && !slices.ContainsFunc(c.nodes, func(n *node) bool { return n.kind == "" })
}

// mode is "" while it is not known.
func (c *check) mode() string {
	if c.get(targets).null() {
		return singleton
	}
	return c.get(targets).get(targets.Mode).text()
}

// agents returns the distinct agents that probes name, and how many probes name one that is not known yet.
func (c *check) agents() (named []string, unknown int) {
	for _, n := range c.nodesOf(probeKinds...) {
		if agent := n.config.get(request.AgentId); agent.unknown() {
			unknown++
		} else if agent.known() && !slices.Contains(named, agent.text()) {
			named = append(named, agent.text())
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
