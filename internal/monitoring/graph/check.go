// Package graph is the one typed form of a check, and gives its verdict.
//
// Each value knows whether it is unknown and where it is written, so the findings, the evaluator, the shorthands and
// the timeouts all read the same Check. Package codec parses one from a record.
package graph

import (
	"iter"
	"slices"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring"
)

// The values of a graph.
type (
	place = monitoring.Place
	text  = monitoring.Text
	open  = monitoring.Open
	value = monitoring.JSON
)

// The modes of a target binding.
const (
	Singleton      = "singleton"
	Devices        = "srql_devices"
	ServiceTargets = "service_targets"
)

// Check is a declarative check.
type Check struct {
	ID, Slug, Name, State monitoring.Text

	// Shorthand is nil for a graph that is written as nodes and edges.
	Shorthand *Shorthand
	Nodes     monitoring.List[*Node]
	Edges     monitoring.List[*Edge]

	Inputs    monitoring.List[Input]
	Overrides monitoring.Map[monitoring.Open]
	Slots     monitoring.List[Slot]
	Bindings  monitoring.List[CredentialBinding]
	Target    TargetBinding
	Alerting  Alerting

	// RunMs is the deadline of a whole run.
	RunMs float64
	// LongestGapSeconds is the most time between two results when no run is missed; 0 while the schedule is not known.
	LongestGapSeconds int64
	// Texts yields every string and map entry that the check would store, for the server's guard against secrets.
	Texts iter.Seq[StoredText]
	// IsComplete says that all that the verdict hangs on is known.
	IsComplete bool

	// Link sets these.
	IsWired   bool // every node's kind and both ends of every edge are known
	Evaluator Evaluator
}

// Input is a parameter of a check. The values of one whose type is string are text, whatever they look like.
type Input struct {
	monitoring.Place
	Key, Type         monitoring.Text
	Default, Min, Max monitoring.Open
}

// Slot is a place for a credential.
type Slot struct{ Name, Kind monitoring.Text }

// CredentialBinding ties a slot to a secret or to a credential rule.
type CredentialBinding struct {
	monitoring.Place
	Slot, SecretID, RuleID monitoring.Text
}

// TargetBinding says what a check's targets are.
type TargetBinding struct {
	monitoring.Place
	Mode                      string // "" while it is not known
	URL, Host, Port, Metadata monitoring.Open
	ScopeQuery, SelectorQuery monitoring.Text
	TargetIDs                 monitoring.List[monitoring.Text]
}

// StoredText is a string or a map's entry. JSON is the decoded value where the string stands for a document.
type StoredText struct {
	At   monitoring.Path
	Key  string // that of a map's entry, where the server stores it as a key
	JSON monitoring.JSON
}

// Evaluator is who turns the signals of a graph into a verdict.
type Evaluator int

// The evaluators. Undecided hangs on a value that is not known yet.
const (
	Undecided Evaluator = iota
	OnAgent
	OnServer
)

// Disabled is the state of a check that is paused. It keeps its last results.
const Disabled = "disabled"

// IsEnabled reports a check that runs.
func (c *Check) IsEnabled() bool { return c.State.Value == "enabled" }

// Link joins the edges to their nodes, and decides who evaluates the graph. Call it once the nodes and edges are set.
func (c *Check) Link() {
	c.IsWired = c.KindsAreKnown() && !c.Edges.IsUnknown()
	for _, n := range c.Nodes.Items {
		if n.ID.Value == "" {
			c.IsWired = false
		}
	}
	for _, e := range c.Edges.Items {
		e.From = c.Node(e.Source.Value)
		e.To = c.Node(e.Target.Value)
		if e.From == nil || e.To == nil {
			c.IsWired = false
			continue
		}
		e.From.Out = append(e.From.Out, e)
		e.To.In = append(e.To.In, e)
	}
	c.Evaluator = c.chooseEvaluator()
}

// chooseEvaluator gives an agent a graph of probes alone, which name at most one agent.
func (c *Check) chooseEvaluator() Evaluator {
	named, unknown := c.ProbeAgents()
	switch {
	case c.hasSignal() || len(named) > 1:
		return OnServer
	case c.KindsAreKnown() && len(named)+unknown <= 1 && len(c.Probes()) > 0:
		return OnAgent
	}
	return Undecided
}

// ProbeAgents returns the distinct agents that probes name, and how many probes name one that is not known yet.
func (c *Check) ProbeAgents() (named []string, unknown int) {
	for _, n := range c.Probes() {
		switch {
		case n.Agent.IsUnknown():
			unknown++
		case n.Agent.IsKnown() && !slices.Contains(named, n.Agent.Value):
			named = append(named, n.Agent.Value)
		}
	}
	return named, unknown
}

// Agents lists each agent that a node names, once, where it is first named.
func (c *Check) Agents() []monitoring.Text {
	var agents []monitoring.Text
	for _, n := range c.Nodes.Items {
		isSame := func(listed monitoring.Text) bool { return listed.Value == n.Agent.Value }
		if n.Agent.IsKnown() && !HasPlaceholder(n.Agent.Value) && !slices.ContainsFunc(agents, isSame) {
			agents = append(agents, n.Agent)
		}
	}
	return agents
}

// KindsAreKnown reports whether the nodes are known, and each one's kind.
func (c *Check) KindsAreKnown() bool { return c.Nodes.IsKnown() && len(c.NodesOf(UnknownKind)) == 0 }

// Node finds a node by its ID; nil for none.
func (c *Check) Node(id string) *Node {
	for _, n := range c.Nodes.Items {
		if id != "" && n.ID.Value == id {
			return n
		}
	}
	return nil
}

// NodesOf returns the nodes of the given kinds.
func (c *Check) NodesOf(kinds ...Kind) []*Node {
	var nodes []*Node
	for _, n := range c.Nodes.Items {
		if n.Is(kinds...) {
			nodes = append(nodes, n)
		}
	}
	return nodes
}

// Probes returns the nodes that run on agents.
func (c *Check) Probes() []*Node { return c.NodesOf(ProbeKinds...) }

func (c *Check) hasSignal() bool { return len(c.NodesOf(SignalKinds...)) > 0 }

// Input finds an input by its key.
func (c *Check) Input(key string) (input Input, found bool) {
	for _, input := range c.Inputs.Items {
		if input.Key.Value == key {
			return input, true
		}
	}
	return Input{}, false
}

// InputValue is an input's override, or else its default.
func (c *Check) InputValue(key string) monitoring.Open {
	if override := c.Overrides.Get(key); !override.IsNull() {
		return override
	}
	input, _ := c.Input(key)
	return input.Default
}

func (c *Check) isBound(slot string) bool {
	return slices.ContainsFunc(c.Bindings.Items, func(b CredentialBinding) bool { return b.Slot.Value == slot })
}
