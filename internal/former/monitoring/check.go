// Package monitoring works out what ServiceRadar would do: a check's verdict, the alert that a rule raises, and who is
// told of it. It does no I/O, and knows neither Terraform nor HTTP.
package monitoring

import (
	"slices"
)

// Value is decoded JSON.
type Value = any

// Status is the outcome of a node or a check.
type Status string

// The statuses. None is for a check that reports no verdict at all.
const (
	Healthy  Status = "healthy"
	Unknown  Status = "unknown"
	Degraded Status = "degraded"
	Down     Status = "down"
	None     Status = "none"
)

func (s Status) rank() int { return slices.Index([]Status{Healthy, Unknown, Degraded, Down, None}, s) }

// Kind is a kind of node.
type Kind int

// The kinds: probes, then the server's signals, then those that read other nodes.
const (
	HTTPRequest Kind = iota
	HTTPJourney
	TCPConnect
	TLSHandshake
	DNSLookup
	SRQLQuery
	PlatformPosture
	VantagePoint
	DeviceMetadata
	ExtractField
	ThresholdAssert
	DecisionTable
	AlertOutput
)

// IsProbe reports a kind that runs on an agent.
func (k Kind) IsProbe() bool { return k <= DNSLookup }

// IsSignal reports a kind that reads what the server holds.
func (k Kind) IsSignal() bool { return k >= SRQLQuery && k <= DeviceMetadata }

// The modes of a target binding.
const (
	Singleton      = "singleton"
	Devices        = "srql_devices"
	ServiceTargets = "service_targets"
)

// Check is what decides a check's verdict.
type Check struct {
	Nodes      []*Node
	Edges      []Edge
	Inputs     map[string]Value // each input's override, or else its default
	RunMs      float64          // the deadline of a whole run
	BoundSlots []string

	Mode            string
	URL, Host, Port Value // the binding's; nil where it has none
	Metadata        map[string]Value
	TargetIDs       []string
}

// Edge joins two nodes by their IDs. Handle is the one that it enters by.
type Edge struct{ Source, Target, Handle string }

// Node is one node. Of the parts after Config, only that of its kind is set.
type Node struct {
	ID     string
	Kind   Kind
	Config []Value // each of its arguments that holds a placeholder, since the server fills in those of every string

	Probe
	Query
	Extraction
	Threshold
	Columns  []Column
	Rules    []TableRule
	Template string            // an output's summary
	Verdicts map[Status]string // what a threshold or an output calls each status
}

// Probe holds the arguments of every kind of probe.
type Probe struct {
	Agent                    string
	Requests                 []Request
	Host                     string // what is dialled; a lookup's nameserver
	Name                     string // what is asked for: a lookup's name, or a handshake's SNI
	RecordType               string
	TimeoutMs, Port, MinDays Value
}

// Request is an HTTP request, or one step of a journey.
type Request struct {
	ID, URL, Slot string
	Texts         []string // the body and the headers' values
	Expected      []int64
	Sets          map[string]Extraction // by variable
}

// Query holds the arguments of the server's signals.
type Query struct {
	Limit      int64
	ResultMode string
	Evaluator  string
}

// Extraction says what to take out of a signal.
type Extraction struct {
	Selector, SourceType string
	// ImpliedType is what the name of the selector's key means to the agent. The server goes by SourceType alone.
	ImpliedType     string
	OutputKey, Cast string
	Default, Group  Value
}

// Threshold holds the bad conditions on one field.
type Threshold struct {
	Field, FailClosed string
	Warn, Crit        *Condition
}

// Condition holds when `observed Op Value` does.
type Condition struct {
	Op    string
	Value Value
}

// Column is an input of a decision table.
type Column struct{ Key, Source, Field string }

// TableRule is a row of a decision table.
type TableRule struct {
	Match            map[string]Value
	Status           Status
	Verdict, Summary string
}

// Node finds a node; nil for none.
func (c *Check) Node(id string) *Node {
	if i := slices.IndexFunc(c.Nodes, func(n *Node) bool { return n.ID == id }); i >= 0 {
		return c.Nodes[i]
	}
	return nil
}

// Probes returns the nodes that run on agents.
func (c *Check) Probes() []*Node {
	return slices.DeleteFunc(slices.Clone(c.Nodes), func(n *Node) bool { return !n.Kind.IsProbe() })
}

// Children returns the nodes that a node's edges lead to.
func (c *Check) Children(n *Node) (children []*Node) {
	for _, e := range c.Edges {
		if child := c.Node(e.Target); e.Source == n.ID && child != nil {
			children = append(children, child)
		}
	}
	return children
}

func (c *Check) hasSignal() bool {
	return slices.ContainsFunc(c.Nodes, func(n *Node) bool { return n.Kind.IsSignal() })
}

// OnAgent reports a graph that an agent evaluates: one of probes alone, which name at most one agent.
func (c *Check) OnAgent() bool {
	named := map[string]bool{}
	for _, n := range c.Probes() {
		named[n.Agent] = true
	}
	hasProbe := len(named) > 0
	delete(named, "")
	return hasProbe && len(named) <= 1 && !c.hasSignal()
}
