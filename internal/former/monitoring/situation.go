package monitoring

import (
	"cmp"
	"fmt"
	"slices"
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
	Rows          Value             `json:"rows"` // the rows, or how many there are
	// Fields are those of a node's signal, by name.
	Fields map[string]Value `json:"-"`
	// Steps are what each step of a journey meets, where they differ.
	Steps []Conditions `json:"-"`
}

// Situation is what every node meets, and what single nodes meet instead.
type Situation struct {
	Conditions
	Nodes map[string]Conditions
	// Target adds to the fields that the binding gives the target, as a device or a service's ID does.
	Target map[string]Value
}

func (s Situation) of(n *Node) Conditions {
	all, own := s.Conditions, s.Nodes[n.ID]
	own.Failure, own.StatusCode, own.Body = cmp.Or(own.Failure, all.Failure), cmp.Or(own.StatusCode, all.StatusCode), cmp.Or(own.Body, all.Body)
	own.LatencyMs, own.DaysRemaining, own.Rcode = cmp.Or(own.LatencyMs, all.LatencyMs), cmp.Or(own.DaysRemaining, all.DaysRemaining), cmp.Or(own.Rcode, all.Rcode)
	if own.Headers == nil {
		own.Headers = all.Headers
	}
	if own.Answers == nil {
		own.Answers = all.Answers
	}
	if own.Rows == nil {
		own.Rows = all.Rows
	}
	return own
}

// Verdict is what a check reports. Summary is the graph's own, if it has one.
type Verdict struct {
	Status           Status
	Verdict, Summary string
}

// BodyNeededError says that a verdict hangs on a body which the situation does not give.
type BodyNeededError struct{ Node string }

func (e *BodyNeededError) Error() string {
	return fmt.Sprintf("the verdict hangs on the body that node %q gets", e.Node)
}

// Evaluate gives the verdict by the agent's rules or the server's, whichever would evaluate the graph. It fails only with
// a *BodyNeededError.
func (c *Check) Evaluate(s Situation) (Verdict, error) {
	target, _ := c.soundTarget()
	target.list = slices.DeleteFunc(target.list, isBody)
	verdict, differs := c.run(s, target).verdict(), false
	complete := target.each(isBody, func() bool {
		other := c.run(s, target).verdict()
		if differs = other.Status != verdict.Status; other != verdict {
			verdict = Verdict{Status: verdict.Status}
		}
		return !differs
	})
	if differs || !complete {
		return Verdict{}, &BodyNeededError{target.list[slices.IndexFunc(target.list, isBody)].node}
	}
	return verdict, nil
}

// NeverHealthy reports that every answer which the graph can tell from another was tried, and none is healthy.
func (c *Check) NeverHealthy() bool {
	_, hopeless := c.soundTarget()
	return hopeless
}
