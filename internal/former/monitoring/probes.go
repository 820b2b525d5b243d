package monitoring

import (
	"cmp"
	"maps"
	"math"
	"net/netip"
	"regexp"
	"slices"
	"strings"
)

const (
	probeFailed = "probe_failed"
	// BodySeen is how many bytes of a body a signal keeps.
	BodySeen = 1024
	// noSuchName is the rcode NXDOMAIN.
	noSuchName = 3.0
)

// observation is a probe's result as the evaluator gets it.
func (r *run) observation(n *Node) result {
	if r.dropped {
		return result{status: Unknown}
	}
	out := r.probe(n, r.situation.of(n))
	if !r.onAgent {
		own := out.value
		out.value = lazy(func() Value { return cmp.Or(text(own), string(out.status)) })
		out.signal["status"], out.signal["value"] = string(out.status), out.value
	}
	return out
}

func (r *run) probe(n *Node, met Conditions) result {
	aims, timeout := r.Aims(n), r.Timeout(n)
	usesTLS := n.Kind == TLSHandshake || len(aims) > 0 && strings.HasPrefix(aims[0].Address, "https://")
	switch {
	case len(aims) == 0 || aims[0].Fate == Fails || met.Failure == Refused:
	case met.Failure == Timeout || met.LatencyMs != nil && *met.LatencyMs >= timeout:
		r.spentMs[n] = timeout
	case usesTLS && met.DaysRemaining != nil && *met.DaysRemaining < 0:
	default:
		latency := lazy(func() Value { return r.measure(n, "latency", met.LatencyMs, 0.001, 0, timeout, 1.0) })
		out := result{status: Healthy, signal: map[string]Value{probeFailed: false, "latency_ms": latency}}
		r.answer(n, met, aims, &out)
		return out
	}
	out := result{status: Down, value: string(Down), signal: map[string]Value{probeFailed: true, "latency_ms": 0.0, "failure_reason": "no answer"}}
	if n.Kind == TCPConnect && len(aims) > 0 {
		maps.Copy(out.signal, map[string]Value{"connected": false, "host": aims[0].Host, "port": aims[0].Port})
	} else if n.Kind == HTTPJourney && len(aims) > 0 {
		maps.Copy(out.signal, map[string]Value{"steps_total": float64(len(aims)), "steps_completed": 1.0, "failed_step": n.Requests[0].ID})
	}
	return out
}

// answer completes the result of a probe whose target answers.
func (r *run) answer(n *Node, met Conditions, aims []Aim, out *result) {
	switch n.Kind {
	case HTTPRequest:
		r.response(n, n.Requests[0], met, out)
		if body, _ := out.signal["body"].(string); len(body) > BodySeen {
			out.signal["body"] = body[:BodySeen] + "...[truncated]"
		}
	case HTTPJourney:
		r.journey(n, met, aims, out)
	case TCPConnect:
		out.value, out.signal["connected"], out.signal["host"], out.signal["port"] = out.signal["latency_ms"], true, aims[0].Host, aims[0].Port
	case TLSHandshake:
		least, hasLeast := number(n.MinDays)
		days := math.Floor(r.measure(n, "days", met.DaysRemaining, 0.01, 0, math.Inf(1), max(90, least))*100+1e-6) / 100
		if out.value, out.signal["leaf_days_remaining"] = days, days; hasLeast && days < least {
			out.status, out.signal["failure_reason"] = Down, "too few days remain"
		}
		for name, usual := range map[string]Value{"tls_version": "TLSv1.3", "subject_cn": aims[0].Host, "issuer_cn": "issuer", "cipher_suite": "cipher", "not_after": "later"} {
			out.signal[name] = r.open(n, name, usual)
		}
	default:
		r.lookup(n, met, aims[0], out)
	}
}

func (r *run) response(n *Node, request Request, met Conditions, out *result) {
	usual := []Value{}
	for _, status := range request.Expected {
		if IsHTTPStatus(status) {
			usual = append(usual, float64(status))
		}
	}
	status := r.measure(n, "status of "+request.ID, met.StatusCode, 1, 200, 599, append(usual, 200.0)...)
	passed := request.Expects(int64(status))
	if !passed {
		out.status, out.signal["failure_reason"] = Down, "unexpected status"
	}
	var body Value = lazy(func() Value {
		return text(r.facts.value(fact{node: n.ID, name: "body", inBody: true}, func() []Value { return r.anything(n, "") }))
	})
	if met.Body != nil {
		body = *met.Body
	}
	headers := members(func(name string) (value Value) {
		if met.Headers == nil {
			value = r.assume(n, "header "+strings.ToLower(name), func() []Value { return append(r.anything(n), nil) })
		}
		for given, held := range met.Headers {
			if strings.EqualFold(given, name) {
				value = held
			}
		}
		if text(value) == "" {
			return nil
		}
		return masked(name, text(value))
	})
	timings := map[string]Value{"total_ms": out.signal["latency_ms"], "ttfb_ms": out.signal["latency_ms"]}
	for _, name := range []string{"dns_ms", "tcp_ms", "tls_ms", "transfer_ms"} {
		timings[name] = r.open(n, name, 0.0)
	}
	out.value = status
	maps.Copy(out.signal, map[string]Value{"status_code": status, "assertions_passed": passed, "body": body, "headers": sealed{headers}, "timings": timings})
}

// IsHTTPStatus reports a number that an answer can have as its status.
func IsHTTPStatus(status int64) bool { return status >= 100 && status <= 599 }

// Expects reports a status that leaves a request healthy.
func (q Request) Expects(status int64) bool {
	return slices.Contains(q.Expected, status) || len(q.Expected) == 0 && status/100 == 2
}

// journey takes a variable to be there when the body that would set it is not given.
func (r *run) journey(n *Node, met Conditions, aims []Aim, out *result) {
	set := map[string]bool{}
	var steps []Value
	for i, request := range n.Requests {
		met := met
		if i < len(met.Steps) {
			met = met.Steps[i]
		}
		step := result{status: Healthy, signal: map[string]Value{"step_id": request.ID, "latency_ms": out.signal["latency_ms"]}}
		uses := placeholder.FindAllStringSubmatch(strings.Join(append([]string{request.URL}, request.Texts...), " "), -1)
		broken := aims[i].Fate == Fails || met.Failure != "" || slices.ContainsFunc(uses, func(use []string) bool { return isVariable(reference(use)) && !set[reference(use)] })
		if out.signal[probeFailed] = broken; !broken {
			r.response(n, request, met, &step)
		}
		if steps = append(steps, step.signal); broken || step.status == Down {
			out.status, out.signal["failed_step"], out.signal["failure_reason"] = Down, request.ID, "a step failed"
			break
		}
		for name, wanted := range request.Sets {
			found := met.Body == nil || r.find(n, step, wanted) != nil
			set["vars."+name], set["steps."+request.ID+"."+name] = found, found
		}
	}
	out.value, out.signal["steps"] = string(out.status), sealed{steps}
	out.signal["steps_total"], out.signal["steps_completed"] = float64(len(n.Requests)), float64(len(steps))
}

func (r *run) lookup(n *Node, met Conditions, aim Aim, out *result) {
	rcode, answers := *cmp.Or(met.Rcode, new(0.0)), Answers(n.RecordType, met.Answers)
	if aim.Fate == NoSuchName {
		rcode, answers = noSuchName, nil
	} else if met.Answers == nil && rcode == 0 {
		answers = strings.Split(text(r.assume(n, "answers", func() []Value { return r.anything(n, "192.0.2.1") })), ",")
	}
	out.value = strings.Join(answers, ",")
	maps.Copy(out.signal, map[string]Value{"query_name": n.Name, "record_type": cmp.Or(n.RecordType, "A"), "rcode": rcode, "answers": nil})
	if len(answers) > 0 {
		var list []Value
		for _, answer := range answers {
			list = append(list, answer)
		}
		out.signal["answers"] = sealed{list}
	}
	if rcode != 0 || len(answers) == 0 {
		out.status, out.signal["failure_reason"] = Down, "no such record"
	}
}

var leadingZeros = regexp.MustCompile(`\b0{1,3}`)

// Answers spells and sorts a lookup's answers as the agent does: IPv6 with every group, and names without a final dot.
func Answers(recordType string, written []string) (answers []string) {
	for _, answer := range written {
		if address, _ := netip.ParseAddr(answer); recordType == "AAAA" && address.Is6() {
			answer = leadingZeros.ReplaceAllString(address.StringExpanded(), "")
		} else if recordType != "TXT" {
			answer = strings.ToLower(strings.TrimSuffix(answer, "."))
		}
		answers = append(answers, answer)
	}
	slices.Sort(answers)
	return answers
}
