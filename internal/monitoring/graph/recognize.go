package graph

import (
	"math"
	"regexp"
	"strings"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring"
)

// NearestShorthand reads a stored graph as if a shorthand had made it, with every member spelled out; nil if none could
// have. It is a guess: the caller compares the graph that the result stands for with this one.
func (c *Check) NearestShorthand() *Shorthand {
	probe := c.Node(probeID)
	if heartbeat := c.Heartbeat(); heartbeat != nil && probe.Is(SRQLQuery) {
		return &Shorthand{Place: probe.Place, Probe: probe, Heartbeat: *heartbeat}
	}
	if !probe.Is(HTTPRequest, TLSHandshake, TCPConnect, DNSLookup) {
		return nil
	}
	s := &Shorthand{Place: probe.Place, Probe: probe}
	if limit := c.Node(limitID); limit != nil {
		s.Warn = WholeNumber(limit.Warn.Operand)
		s.Crit = WholeNumber(limit.Crit.Operand)
	}
	wanted := c.healthyCells()
	switch probe.Kind {
	case HTTPRequest:
		c.recognizeExtractions(s, wanted)
		if probe.Requests.Items[0].Slot.IsKnown() && len(c.Slots.Items) > 0 && len(c.Bindings.Items) > 0 {
			s.SecretID = c.Bindings.Items[0].SecretID
			s.CredentialKind = c.Slots.Items[0].Kind
		}
	case DNSLookup:
		recognizeAnswers(s, wanted.Get(answersColumn))
	}
	return s
}

// WholeNumber is null for an open value that is no whole number.
func WholeNumber(v monitoring.Open) monitoring.Int {
	number, isNumber := v.Number()
	if !isNumber || number != math.Trunc(number) || math.Abs(number) > 1<<53 {
		return monitoring.Int{}
	}
	return monitoring.Derived(v.At, int64(number))
}

// healthyCells returns what the table's last healthy row wants.
func (c *Check) healthyCells() (wanted monitoring.Map[open]) {
	table := c.Node(tableID)
	if table == nil {
		return wanted
	}
	for _, row := range table.Rows.Items {
		if row.Status.Value == monitoring.Healthy {
			wanted = row.Match
		}
	}
	return wanted
}

var quotedCharacter = regexp.MustCompile(`\\(.)`)

func (c *Check) recognizeExtractions(s *Shorthand, wanted monitoring.Map[open]) {
	for _, n := range c.NodesOf(ExtractField) {
		cell := wanted.Get(n.ID.Value)
		entry := monitoring.Entry[text]{Key: n.Selector.Value, Value: monitoring.Derived(n.At, monitoring.AsText(cell.Value))}
		switch sourceType := n.SourceType.Value; {
		case sourceType == ByRegex && n.ID.Value != cutID:
			s.Body = monitoring.Derived(n.At, quotedCharacter.ReplaceAllString(n.Selector.Value, "$1"))
		case sourceType == ByJSONPath && cell.IsKnown():
			s.JSONValues = monitoring.Map[text]{Place: n.Place, Entries: append(s.JSONValues.Entries, entry)}
		case sourceType == ByHeader && cell.IsKnown():
			s.Headers = monitoring.Map[text]{Place: n.Place, Entries: append(s.Headers.Entries, entry)}
		}
	}
}

func recognizeAnswers(s *Shorthand, cell open) {
	if !cell.IsKnown() {
		return
	}
	var joined string
	for _, spelling := range monitoring.Alternatives(cell.Value) { // the last is as it was written
		joined = monitoring.AsText(spelling)
	}
	s.Answers.Place = cell.Place
	for answer := range strings.SplitSeq(joined, ",") {
		s.Answers.Items = append(s.Answers.Items, monitoring.Derived(cell.At, answer))
	}
	if textOf(s.answersCell()) != textOf(cell.Value) { // a TXT record can hold a comma
		s.Answers.Items = []text{monitoring.Derived(cell.At, joined)}
	}
}
