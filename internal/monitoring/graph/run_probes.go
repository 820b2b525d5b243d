package graph

import (
	"cmp"
	"maps"
	"math"
	"net/netip"
	"regexp"
	"slices"
	"strings"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring"
)

// noSuchName is the rcode NXDOMAIN.
const noSuchName = 3.0

// observation is a probe's result as the evaluator gets it.
func (r *run) observation(n *Node) result {
	if r.dropped {
		return result{status: monitoring.Unknown}
	}
	out := r.probe(n, r.situation.of(n))
	if !r.onAgent {
		own := out.value
		out.value = lazy(func() value { return cmp.Or(textOf(own), string(out.status)) })
		out.signal["status"] = string(out.status)
		out.signal["value"] = out.value
	}
	return out
}

func (r *run) probe(n *Node, met Conditions) result {
	targets := r.ProbeTargets(n)
	timeout := r.Timeout(n)
	if len(targets) == 0 || targets[0].Outcome == Fails || met.Failure == Refused {
		return failedProbe(n, targets)
	}
	if met.Failure == Timeout || met.LatencyMs != nil && *met.LatencyMs >= timeout {
		r.spentMs[n] = timeout
		return failedProbe(n, targets)
	}
	usesTLS := n.Kind == TLSHandshake || strings.HasPrefix(targets[0].Address, "https://")
	if usesTLS && met.DaysRemaining != nil && *met.DaysRemaining < 0 {
		return failedProbe(n, targets)
	}
	latency := lazy(func() value {
		return r.measure(n, met.LatencyMs, quantity{name: "latency", step: 0.001, high: timeout, usual: []value{1.0}})
	})
	out := result{status: monitoring.Healthy, signal: monitoring.Object{probeFailed: false, "latency_ms": latency}}
	switch n.Kind {
	case HTTPRequest:
		r.request(n, met, &out)
	case HTTPJourney:
		r.journey(n, met, targets, &out)
	case TCPConnect:
		out.value = latency
		maps.Copy(out.signal, monitoring.Object{"connected": true, "host": targets[0].Host, "port": targets[0].Port})
	case TLSHandshake:
		r.handshake(n, met, targets[0], &out)
	default:
		r.lookup(n, met, targets[0], &out)
	}
	return out
}

// failedProbe is the result of an exchange that breaks down.
func failedProbe(n *Node, targets []ProbeTarget) result {
	signal := monitoring.Object{probeFailed: true, "latency_ms": 0.0, "failure_reason": "no answer"}
	switch {
	case len(targets) == 0:
	case n.Kind == TCPConnect:
		maps.Copy(signal, monitoring.Object{"connected": false, "host": targets[0].Host, "port": targets[0].Port})
	case n.Kind == HTTPJourney:
		signal["steps_total"] = float64(len(targets))
		signal["steps_completed"] = 1.0
		signal["failed_step"] = n.Requests.Items[0].ID.Value
	}
	return result{status: monitoring.Down, value: string(monitoring.Down), signal: signal}
}

// fail marks a probe that got an answer, and a bad one.
func (out *result) fail(reason string) {
	out.status = monitoring.Down
	out.signal["failure_reason"] = reason
}

func (r *run) handshake(n *Node, met Conditions, target ProbeTarget, out *result) {
	least, hasLeast := monitoring.AsNumber(n.MinDays.Value)
	days := r.measure(n, met.DaysRemaining, quantity{name: "days", step: 0.01, high: math.Inf(1), usual: []value{max(90, least)}})
	days = math.Floor(days*100+rounding) / 100
	out.value = days
	out.signal["leaf_days_remaining"] = days
	if hasLeast && days < least {
		out.fail("too few days remain")
	}
	usual := monitoring.Object{"tls_version": "TLSv1.3", "subject_cn": target.Host, "issuer_cn": "issuer", "cipher_suite": "cipher", "not_after": "later"}
	for name, text := range usual {
		out.signal[name] = r.anyField(n, name, text)
	}
}

func (r *run) lookup(n *Node, met Conditions, target ProbeTarget, out *result) {
	rcode := 0.0
	if met.Rcode != nil {
		rcode = *met.Rcode
	}
	answers := SpellAnswers(n.recordType(), met.Answers)
	switch {
	case target.Outcome == NoSuchName:
		rcode = noSuchName
		answers = nil
	case met.Answers == nil && rcode == 0:
		joined := r.assume(n, "answers", func() []value { return r.answerCandidates(n) })
		answers = strings.Split(asAnswered(n, textOf(joined)), ",")
	}
	out.value = redact(strings.Join(answers, ","))
	maps.Copy(out.signal, monitoring.Object{"query_name": n.Name.Value, "record_type": n.recordType(), "rcode": rcode, "answers": nil})
	var list []value
	for _, answer := range answers {
		list = append(list, answer)
	}
	if list != nil {
		out.signal["answers"] = sealed{list}
	}
	if rcode != 0 || list == nil {
		out.fail("no such record")
	}
}

// answerCandidates has each text in small letters too, since a table ignores letter case and the agent's order does not.
func (r *run) answerCandidates(n *Node) []value {
	candidates := r.candidates(n, "192.0.2.1")
	for _, text := range monitoring.TextsIn(candidates) {
		candidates = append(candidates, strings.ToLower(text))
	}
	return distinct(candidates)
}

var leadingZeros = regexp.MustCompile(`\b0{1,3}`)

// SpellAnswers spells and sorts a lookup's answers as the agent does: IPv6 with every group, and names without a final dot.
// The order is that of bytes, so capitals come first, and duplicates stay.
func SpellAnswers(recordType string, written []string) []string {
	var answers []string
	for _, answer := range written {
		address, _ := netip.ParseAddr(strings.TrimSpace(answer))
		switch {
		case recordType == "AAAA" && address.Is6():
			answer = leadingZeros.ReplaceAllString(address.StringExpanded(), "")
		case recordType != "TXT":
			answer = strings.TrimSuffix(strings.TrimSpace(answer), ".")
		}
		answers = append(answers, answer)
	}
	slices.Sort(answers)
	return answers
}
