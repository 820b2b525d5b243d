package graph

import (
	"slices"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring"
)

// Kind is a kind of node, by the API's name for it.
type Kind string

// The kinds.
const (
	UnknownKind Kind = ""

	HTTPRequest  Kind = "http_request"
	HTTPJourney  Kind = "http_journey"
	TCPConnect   Kind = "tcp_connect"
	TLSHandshake Kind = "tls_handshake"
	DNSLookup    Kind = "dns_lookup"

	SRQLQuery       Kind = "srql_query"
	PlatformPosture Kind = "platform_posture"
	VantagePoint    Kind = "vantage_point"
	DeviceMetadata  Kind = "device_metadata"

	ExtractField    Kind = "extract_field"
	ThresholdAssert Kind = "threshold_assert"
	DecisionTable   Kind = "decision_table"
	AlertOutput     Kind = "alert_output"
)

var (
	// ProbeKinds run on an agent.
	ProbeKinds = []Kind{HTTPRequest, HTTPJourney, TCPConnect, TLSHandshake, DNSLookup}
	// SignalKinds read what the server holds.
	SignalKinds = []Kind{SRQLQuery, PlatformPosture, VantagePoint, DeviceMetadata}
)

// RunnerPlugin is the plugin_id of the package that runs probes on an agent.
const RunnerPlugin = "io.serviceradar.declarative-check-runner"

// Node is one node of a graph. Of its embedded parts, only that of its kind is set.
type Node struct {
	monitoring.Place
	ID   monitoring.Text
	Kind Kind
	// Config is the path of the node's arguments.
	Config monitoring.Path
	// Templates are those of its strings that may hold a placeholder, whether or not the graph has a field for them.
	Templates []monitoring.Text

	Probe
	Signal
	Extraction
	Threshold
	Table
	Output

	In, Out []*Edge
}

// Is reports whether a node, which may be nil, is of one of the kinds.
func (n *Node) Is(kinds ...Kind) bool { return n != nil && slices.Contains(kinds, n.Kind) }

// IsProbe reports a node that runs on an agent.
func (n *Node) IsProbe() bool { return n.Is(ProbeKinds...) }

// IsSignal reports a node that reads what the server holds.
func (n *Node) IsSignal() bool { return n.Is(SignalKinds...) }

// SoleParent is the node that feeds this one, if exactly one does.
func (n *Node) SoleParent() *Node {
	if len(n.In) != 1 {
		return nil
	}
	return n.In[0].From
}

// Probe holds the arguments of every kind of probe.
type Probe struct {
	Agent     monitoring.Text // also that of a vantage point
	TimeoutMs monitoring.Open
	// TimeoutIsDerived says that the configuration leaves the timeout out.
	TimeoutIsDerived bool

	// Requests has one item for a request, and one for each step of a journey.
	Requests        monitoring.List[Request]
	FollowRedirects monitoring.Bool
	JourneySlot     monitoring.Text

	Host       monitoring.Text // what is dialled; a lookup's nameserver
	Name       monitoring.Text // what is asked for: a lookup's name, or a handshake's SNI
	Port       monitoring.Open
	MinDays    monitoring.Open
	RecordType monitoring.Text
}

// Request is an HTTP request, or one step of a journey.
type Request struct {
	monitoring.Place
	ID                      monitoring.Text // a step's id, or else its name, or else step_N
	URL, Method, Body, Slot monitoring.Text
	Headers                 monitoring.Map[monitoring.Text]
	Statuses                monitoring.List[monitoring.Int]
	Extract, Assertions     monitoring.Open
}

// Expects reports a status that leaves a request healthy.
func (q Request) Expects(status int64) bool {
	expected := monitoring.KnownItems(q.Statuses)
	if len(expected) == 0 {
		return status/100 == 2
	}
	return slices.Contains(expected, status)
}

// texts returns all that the agent fills placeholders into.
func (q Request) texts() []string {
	texts := []string{q.URL.Value, q.Body.Value}
	for _, header := range q.Headers.Entries {
		texts = append(texts, header.Value.Value)
	}
	return texts
}

// IsHTTPStatus reports a number that an answer can have as its status.
func IsHTTPStatus(status int64) bool { return status >= 100 && status <= 599 }

// IsRedirect reports a status that a probe follows.
func IsRedirect(status int64) bool { return slices.Contains([]int64{301, 302, 303, 307, 308}, status) }

// Signal holds the arguments of the server's signals.
type Signal struct {
	Query      monitoring.Text
	RowLimit   monitoring.Int
	ResultMode string
	Posture    string // a platform posture's evaluator
}

// The types of a Selector.
const (
	ByJSONPath = "jsonpath"
	ByHeader   = "header"
	ByRegex    = "regex"
)

// Extraction says what to take out of a signal.
type Extraction struct {
	Selector, SourceType monitoring.Text
	// ImpliedType is what the name of the selector's key means to the agent. The server goes by SourceType alone.
	ImpliedType    string
	OutputKey      monitoring.Text
	Cast           string
	Default, Group monitoring.Open
}

// Threshold holds the bad conditions on one field.
type Threshold struct {
	Field, FailClosed monitoring.Text
	Warn, Crit        Condition
}

// ComparedField is the field that a threshold compares; "" while it is not known.
func (t Threshold) ComparedField() string {
	if t.Field.IsNull() {
		return "value"
	}
	return t.Field.Value
}

// Conditions returns those of Warn and Crit that are set.
func (t Threshold) Conditions() []Condition {
	return slices.DeleteFunc([]Condition{t.Warn, t.Crit}, Condition.IsNull)
}

// Condition holds when `observed Op Operand` does. It then gives Status.
type Condition struct {
	monitoring.Place
	Op      monitoring.Text
	Operand monitoring.Open
	Status  monitoring.Status
}

// Table is a decision table.
type Table struct {
	Columns monitoring.List[Column]
	Rows    monitoring.List[Row]
}

// Column is an input of a decision table.
type Column struct{ Key, Source, Field monitoring.Text }

// Row is a rule of a decision table.
type Row struct {
	Match            monitoring.Map[monitoring.Open]
	Status           monitoring.Value[monitoring.Status]
	Verdict, Summary string
}

// Output words a verdict.
type Output struct {
	Template monitoring.Text
	// Verdicts holds what an output, or a threshold, calls each status.
	Verdicts map[monitoring.Status]string
}
