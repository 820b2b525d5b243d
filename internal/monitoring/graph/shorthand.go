package graph

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring"
)

// Shorthand is an argument that stands for a whole graph: a probe, and what is expected of its target.
type Shorthand struct {
	monitoring.Place
	// Probe is of UnknownKind while the whole shorthand is unknown.
	Probe *Node
	// Warn and Crit limit the latency, or a certificate's days.
	Warn, Crit monitoring.Int

	Body                monitoring.Text
	JSONValues, Headers monitoring.Map[monitoring.Text]
	Answers             monitoring.List[monitoring.Text]

	SecretID, CredentialKind monitoring.Text

	// Heartbeat is set where Probe is a query.
	Heartbeat Heartbeat

	// LacksCutRow gives the graph as release 0.3.0 stored it, with one summary for wrong content and for a body that was cut.
	LacksCutRow bool
}

// The IDs in a shorthand's graph. Releases have stored them, and a graph is recognised by them.
const (
	probeID       = "probe"
	limitID       = "limit"
	tableID       = "decide"
	outputID      = "out"
	bodyID        = "body"
	cutID         = "cut"
	answersColumn = "answers"

	// ShorthandSlot is the credential slot of the http shorthand.
	ShorthandSlot = "credential"
)

const (
	defaultWarnDays = 30
	defaultCritDays = 7
)

// ExpectedText is the expected body without what a heredoc or an editor adds.
func (s *Shorthand) ExpectedText() string {
	return strings.TrimRight(strings.ReplaceAll(s.Body.Value, "\r\n", "\n"), "\n")
}

// JoinedAnswers spells the expected answers as a probe's value does: each once, and names in small letters.
func (s *Shorthand) JoinedAnswers() string {
	written := monitoring.KnownItems(s.Answers)
	if s.Probe.recordType() != "TXT" {
		for i, answer := range written {
			written[i] = strings.ToLower(answer)
		}
	}
	return strings.Join(slices.Compact(SpellAnswers(s.Probe.recordType(), written)), ",")
}

// answersCell is what the table wants of a lookup. A table ignores letter case, but the agent sorts capitals first and
// keeps duplicates. Where that makes another value of the answers as they are written, either will do.
func (s *Shorthand) answersCell() value {
	joined := s.JoinedAnswers()
	asWritten := strings.Join(SpellAnswers(s.Probe.recordType(), monitoring.KnownItems(s.Answers)), ",")
	if strings.EqualFold(joined, asWritten) {
		return joined
	}
	return []value{joined, asWritten}
}

// SetShorthand gives a check the graph that a shorthand stands for.
func (c *Check) SetShorthand(s *Shorthand) {
	c.Shorthand = s
	c.Nodes = monitoring.List[*Node]{Place: s.Place}
	c.Edges = monitoring.List[*Edge]{Place: s.Place}
	if !s.SecretID.IsNull() {
		slot := monitoring.Derived(s.SecretID.At, ShorthandSlot)
		given := place{At: s.At, Presence: monitoring.Present}
		c.Slots = monitoring.List[Slot]{Place: given, Items: []Slot{{Name: slot, Kind: s.CredentialKind}}}
		binding := CredentialBinding{Place: given, Slot: slot, SecretID: s.SecretID}
		c.Bindings = monitoring.List[CredentialBinding]{Place: given, Items: []CredentialBinding{binding}}
	}
	if s.IsUnknown() {
		return
	}
	b := newBuilder(s)
	switch s.Probe.Kind {
	case HTTPRequest:
		b.http()
	case TLSHandshake:
		b.tls()
	case TCPConnect:
		b.tcp()
	case DNSLookup:
		b.dns()
	case SRQLQuery:
		b.heartbeat()
	}
	c.Nodes.Items = b.nodes
	c.Edges.Items = b.edges
}

// urlHost finds a URL's host and port, and nothing that only stands in their place, since a summary goes into events whole.
var urlHost = regexp.MustCompile(`^\w+://(?:[^/?#]*@)?((?:\[[^\]]*\]|[^/?#:]*)(?::\d*)?)(?:[/?#]|$)`)

// serverErrors is every 5xx, since a table cannot compare numbers.
var serverErrors = func() []value {
	statuses := make([]value, 100)
	for i := range statuses {
		statuses[i] = float64(500 + i)
	}
	return statuses
}()

func (b *builder) http() {
	s := b.shorthand
	request := &s.Probe.Requests.Items[0]
	if !s.SecretID.IsNull() {
		request.Slot = monitoring.Derived(s.SecretID.At, ShorthandSlot)
	}
	// An expected redirect is seen only if it is not followed.
	if s.Probe.FollowRedirects.IsNull() && slices.ContainsFunc(monitoring.KnownItems(request.Statuses), IsRedirect) {
		s.Probe.FollowRedirects = monitoring.Derived(s.At, false)
	}
	host := ""
	if groups := urlHost.FindStringSubmatch(request.URL.Value); groups != nil {
		host = groups[1]
	}
	b.start(host, "gave no answer: it refused the connection, timed out, or has a bad certificate.")
	b.addColumn("code", probeID, "status_code")
	b.addRow(cells{probeID: "down", "code": serverErrors}, monitoring.Down, "answered with a server error (5xx).")
	b.addRow(cells{probeID: "down"}, monitoring.Down, "answered with an unexpected status.")
	if expected := s.ExpectedText(); expected != "" {
		b.expectFound(bodyID, ByRegex, regexp.QuoteMeta(expected))
	}
	b.expectValues(ByJSONPath, s.JSONValues)
	b.expectValues(ByHeader, s.Headers)
	b.addLimit(limit{field: "latency_ms", op: ">", warn: s.Warn, crit: s.Crit, summary: "answers, but takes more than %d ms."})
	if s.LacksCutRow {
		b.finish("answers as expected.", "answered with the wrong content, or with more than the 1024 bytes that a probe reads.")
		return
	}
	b.explainCutBody()
	b.finish("answers as expected.", "answered with the wrong content.")
}

// explainCutBody adds the row for an expectation that fails on a body which the agent has cut.
func (b *builder) explainCutBody() {
	wanted := cells{probeID: "healthy", cutID: "healthy"}
	isKnown := func(entry monitoring.Entry[text]) bool { return entry.Value.IsKnown() }
	cause := "so its JSON cannot be read"
	switch {
	case slices.ContainsFunc(b.shorthand.JSONValues.Entries, isKnown):
	case b.shorthand.ExpectedText() != "":
		wanted[bodyID] = string(monitoring.Unknown)
		cause = "and the expected text is not in those"
	default:
		return
	}
	b.addExtraction(cutID, ByRegex, regexp.QuoteMeta(cutMark)+"$", "status")
	b.addRow(wanted, monitoring.Down, fmt.Sprintf("answered with a body that was cut at the %d bytes that a probe reads, %s.", BodySeen, cause))
}

func (b *builder) tls() {
	s := b.shorthand
	days := limit{field: "leaf_days_remaining", op: "<", warn: s.Warn, crit: s.Crit, summary: "has a certificate that expires within %d days."}
	if days.warn.IsNull() {
		days.warn = monitoring.Derived[int64](s.At, defaultWarnDays)
	}
	if days.crit.IsNull() {
		days.crit = monitoring.Derived[int64](s.At, defaultCritDays)
	}
	b.start(cmp.Or(s.Probe.Name.Value, s.Probe.Host.Value), "gave no answer, or a certificate that has expired or is for another name.")
	b.addLimit(days)
	b.finish("has a valid certificate.", "")
}

func (b *builder) tcp() {
	s := b.shorthand
	b.start(s.Probe.Host.Value, "gave no answer: it refused the connection, or timed out.")
	b.addLimit(limit{field: "latency_ms", op: ">", warn: s.Warn, summary: "takes more than %d ms to connect."})
	b.finish("accepts connections.", "")
}

func (b *builder) dns() {
	s := b.shorthand
	b.start(s.Probe.Name.Value, "could not be looked up: the nameserver gave no answer.")
	b.addRow(cells{probeID: "down"}, monitoring.Down, "does not resolve: the nameserver gave an error, or has no such record.")
	if s.JoinedAnswers() != "" {
		b.addColumn(answersColumn, probeID, "value")
		b.expect(answersColumn, s.answersCell())
	}
	b.finish("resolves as expected.", "resolves to the wrong answers.")
}
