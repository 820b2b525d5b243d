package graph

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring"
)

// The ways in which an exchange breaks down.
const (
	Refused = "refused"
	Timeout = "timeout"
)

// Conditions are what a probe or a query meets. What is nil is as for a sound target.
type Conditions struct {
	Failure       string            `json:"failure"`
	StatusCode    *float64          `json:"status_code"`
	Body          *string           `json:"body"`
	Headers       map[string]string `json:"headers"`
	LatencyMs     *float64          `json:"latency_ms"`
	DaysRemaining *float64          `json:"days_remaining"`
	Rcode         *float64          `json:"rcode"`
	Answers       []string          `json:"answers"`
	Rows          monitoring.JSON   `json:"rows"` // the rows, or how many there are
	// Fields are those of a node's signal, by name.
	Fields monitoring.Object `json:"-"`
	// Steps are what each step of a journey meets, where they differ.
	Steps []Conditions `json:"-"`
}

// Situation is what every node meets, and what single nodes meet instead.
type Situation struct {
	Conditions
	Nodes map[string]Conditions
	// Target adds to the fields that the binding gives the target, as a device or a service's ID does.
	Target monitoring.Object
}

func (s Situation) of(n *Node) Conditions {
	own := s.Nodes[n.ID.Value]
	own.Failure = cmp.Or(own.Failure, s.Failure)
	own.StatusCode = cmp.Or(own.StatusCode, s.StatusCode)
	own.Body = cmp.Or(own.Body, s.Body)
	own.LatencyMs = cmp.Or(own.LatencyMs, s.LatencyMs)
	own.DaysRemaining = cmp.Or(own.DaysRemaining, s.DaysRemaining)
	own.Rcode = cmp.Or(own.Rcode, s.Rcode)
	if own.Headers == nil {
		own.Headers = s.Headers
	}
	if own.Answers == nil {
		own.Answers = s.Answers
	}
	if own.Rows == nil {
		own.Rows = s.Rows
	}
	return own
}

// Verdict is what a check reports. Summary is the graph's own, if it has one.
type Verdict struct {
	Status           monitoring.Status
	Verdict, Summary string
}

// BodyNeededError says that a verdict hangs on a body which the situation does not give.
type BodyNeededError struct{ Node string }

func (e *BodyNeededError) Error() string {
	return fmt.Sprintf("the verdict hangs on the body that node %q gets", e.Node)
}

// Simulator evaluates one check in any number of situations. It searches for the check's sound target only once.
type Simulator struct {
	// NeverHealthy says that every answer which the graph can tell from another was tried, and none is healthy.
	NeverHealthy bool

	check *Check
	sound *assumptions
}

// Simulator serves for as long as the check is not changed.
func (c *Check) Simulator() *Simulator {
	sound, neverHealthy := c.findHealthyInputs()
	return &Simulator{NeverHealthy: neverHealthy, check: c, sound: sound}
}

// Evaluate is that of a Simulator, for a single situation.
func (c *Check) Evaluate(s Situation) (Verdict, error) { return c.Simulator().Evaluate(s) }

// Evaluate gives the verdict by the agent's rules or the server's, whichever would evaluate the graph. It fails only with
// a *BodyNeededError.
func (sim *Simulator) Evaluate(s Situation) (Verdict, error) {
	c := sim.check
	assumed := sim.sound.withoutBodies()
	verdict := c.newRun(s, assumed).verdict()
	sameForEveryBody := assumed.tryAll(isAboutBody, func() (goOn bool) {
		other := c.newRun(s, assumed).verdict()
		if other != verdict {
			verdict = Verdict{Status: verdict.Status}
		}
		return other.Status == verdict.Status
	})
	if !sameForEveryBody {
		first := slices.IndexFunc(assumed.list, isAboutBody)
		return Verdict{}, &BodyNeededError{assumed.list[first].node}
	}
	return verdict, nil
}
