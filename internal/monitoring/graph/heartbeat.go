package graph

import (
	"cmp"
	"fmt"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring"
)

// Heartbeat watches the age of another check's results, which is all that tells of a dead agent.
type Heartbeat struct {
	// Check is the slug of the watched check.
	Check         monitoring.Text
	MaxAgeSeconds monitoring.Int
}

// defaultMaxAgeSeconds is three intervals of the default schedule, so that one missed run pages nobody.
const defaultMaxAgeSeconds = 3 * 300

// staleResults has one row while a result is too old. It counts, since a row with a timestamp may end the server's pass.
// Its time: term keeps out the results of an agent whose clock is fast.
const staleResults = `in:declarative_check_results check_slug:%q state:enabled time:last_89d !evaluated_at:last_%dm ` +
	`stats:"count() as n by check_slug"`

// Minutes is the age as the query has it, rounded up.
func (h Heartbeat) Minutes() int64 {
	return (cmp.Or(h.MaxAgeSeconds.Value, defaultMaxAgeSeconds) + 59) / 60
}

func (h Heartbeat) query() string { return fmt.Sprintf(staleResults, h.Check.Value, h.Minutes()) }

// Heartbeat returns what a check watches, whether it is written as the shorthand or has its query; nil for any other check.
func (c *Check) Heartbeat() *Heartbeat {
	if c.Shorthand != nil && c.Shorthand.Probe.Is(SRQLQuery) {
		return new(c.Shorthand.Heartbeat)
	}
	for _, n := range c.NodesOf(SRQLQuery) {
		var slug string
		var minutes int64
		if _, err := fmt.Sscanf(n.Query.Value, staleResults, &slug, &minutes); err == nil {
			return &Heartbeat{Check: monitoring.Derived(n.Query.At, slug), MaxAgeSeconds: monitoring.Derived(n.Query.At, 60*minutes)}
		}
	}
	return nil
}

// heartbeat needs no table: a query that fails leaves the threshold unknown.
func (b *builder) heartbeat() {
	s := b.shorthand
	query := b.addNode(probeID, SRQLQuery)
	query.Signal = Signal{Query: b.text(s.Heartbeat.query()), ResultMode: "count"}

	stale := b.addNode(limitID, ThresholdAssert)
	stale.Field = b.text("count")
	stale.Crit = Condition{Place: b.place(), Op: b.text(">"), Operand: monitoring.DerivedOpen(s.At, 0.0), Status: monitoring.Down}

	b.addNode(outputID, AlertOutput).Template = b.text(fmt.Sprintf(
		"The heartbeat of check %s is {{status}}. Down means no result for %d min: its agent may be dead, and an outage would go unseen.",
		s.Heartbeat.Check.Value, s.Heartbeat.Minutes()))
	b.addEdge(probeID, limitID)
	b.addEdge(limitID, outputID)
}
