package graph

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring"
)

// BodySeen is how many bytes of a body a signal keeps.
const BodySeen = 1024

// cutMark follows those bytes of a longer body.
const cutMark = "...[truncated]"

// largestSignal is the size in bytes past which a signal loses most fields. Only headers can make it that large.
const largestSignal = 16000

func (r *run) request(n *Node, met Conditions, out *result) {
	if met.Body != nil {
		met.Body = new(redact(*met.Body, r.secretsOf(n)...))
	}
	r.response(n, n.Requests.Items[0], met, out)
	if body, _ := out.signal["body"].(string); len(body) > BodySeen {
		out.signal["body"] = body[:BodySeen] + cutMark
	}
	if len(textOf(met.Headers)) > largestSignal {
		maps.DeleteFunc(out.signal, func(field string, _ value) bool {
			return field != probeFailed && field != "latency_ms" && field != "status_code"
		})
		out.signal["truncated"] = true
	}
}

// response completes the result of a request, or of a journey's step, that is answered.
func (r *run) response(n *Node, request Request, met Conditions, out *result) {
	var usual []value
	for _, status := range append(monitoring.KnownItems(request.Statuses), 200) {
		if IsHTTPStatus(status) {
			usual = append(usual, float64(status))
		}
	}
	status := r.measure(n, met.StatusCode, quantity{name: "status of " + request.ID.Value, step: 1, low: 200, high: 599, usual: usual})
	passed := request.Expects(int64(status))
	if !passed {
		out.fail("unexpected status")
	}
	timings := monitoring.Object{"total_ms": out.signal["latency_ms"], "ttfb_ms": out.signal["latency_ms"]}
	for _, name := range []string{"dns_ms", "tcp_ms", "tls_ms", "transfer_ms"} {
		timings[name] = r.anyField(n, name, 0.0)
	}
	out.value = status
	maps.Copy(out.signal, monitoring.Object{
		"status_code":       status,
		"assertions_passed": passed,
		"body":              r.body(n, met),
		"headers":           sealed{r.headers(n, met)},
		"timings":           timings,
	})
}

func (r *run) body(n *Node, met Conditions) value {
	if met.Body != nil {
		return *met.Body
	}
	return lazy(func() value {
		body := assumption{node: n.ID.Value, name: "body", aboutBody: true}
		return textOf(r.assumed.value(body, func() []value { return r.asSeenBy(n, r.candidates(n, "")) }))
	})
}

// headers finds a header in any letter case, and takes an empty one for none. The values of one that is sent twice are joined.
func (r *run) headers(n *Node, met Conditions) members {
	return func(name string) value {
		var found value
		if met.Headers == nil {
			found = r.assume(n, "header "+strings.ToLower(name), func() []value { return append(r.candidates(n), nil) })
		}
		var sent []string
		for _, given := range slices.Sorted(maps.Keys(met.Headers)) {
			if strings.EqualFold(given, name) {
				sent = append(sent, met.Headers[given])
				found = strings.Join(sent, ",")
			}
		}
		if textOf(found) == "" {
			return nil
		}
		return masked(name, redact(textOf(found), r.secretsOf(n)...))
	}
}

// journey takes a variable to be there when the body that would set it is not given.
func (r *run) journey(n *Node, met Conditions, targets []ProbeTarget, out *result) {
	isSet := map[string]bool{}
	var steps []value
	for i, request := range n.Requests.Items {
		stepMet := met
		if i < len(met.Steps) {
			stepMet = met.Steps[i]
		}
		step := result{status: monitoring.Healthy, signal: monitoring.Object{"step_id": request.ID.Value, "latency_ms": out.signal["latency_ms"]}}
		steps = append(steps, step.signal)
		broken := targets[i].Outcome == Fails || stepMet.Failure != "" || usesUnsetValue(request, isSet)
		out.signal[probeFailed] = broken
		if !broken {
			r.response(n, request, stepMet, &step)
		}
		if broken || step.status == monitoring.Down {
			out.signal["failed_step"] = request.ID.Value
			out.fail("a step failed")
			break
		}
		for name, wanted := range request.Variables() {
			found := r.stepFinds(n, step, stepMet, wanted)
			isSet[VarScope+"."+name] = found
			isSet[StepScope+"."+request.ID.Value+"."+name] = found
		}
	}
	out.value = string(out.status)
	out.signal["steps"] = sealed{steps}
	out.signal["steps_total"] = float64(len(n.Requests.Items))
	out.signal["steps_completed"] = float64(len(steps))
}

// stepFinds reports whether a journey's extraction finds anything. It reads the raw body, and is always the agent's work.
func (r *run) stepFinds(n *Node, step result, met Conditions, wanted Selector) bool {
	if met.Body == nil {
		return wanted.Type != ByJSONPath || WhyAgentCannotFollow(wanted.Text) == ""
	}
	agent := *r
	agent.onAgent = true
	return agent.find(n, step, wanted) != nil
}

func usesUnsetValue(request Request, isSet map[string]bool) bool {
	used := Placeholders(strings.Join(request.texts(), " "))
	return slices.ContainsFunc(used, func(p Placeholder) bool { return p.IsJourneyValue() && !isSet[p.Ref] })
}

// Variables returns what a step extracts, by name. An entry that names no variable is under "".
func (q Request) Variables() map[string]Selector {
	variables := map[string]Selector{}
	add := func(name string, entry value) {
		object, _ := entry.(monitoring.Object)
		variables[cmp.Or(firstText(object, "name", "var", "as"), name)] = selectorOf(entry)
	}
	switch entries := q.Extract.Value.(type) {
	case []value:
		for _, entry := range entries {
			add("", entry)
		}
	case monitoring.Object:
		for name, entry := range entries {
			add(name, entry)
		}
	}
	return variables
}

// selectorOf reads an entry of a step's extract, which is a JSONPath or an object.
func selectorOf(entry value) Selector {
	jsonPath, _ := entry.(string)
	object, _ := entry.(monitoring.Object)
	from := strings.ReplaceAll(firstText(object, "from"), "_", "")
	for _, candidate := range []Selector{
		{Type: ByJSONPath, Text: cmp.Or(jsonPath, firstText(object, "path", "json_path"))},
		{Type: ByHeader, Text: firstText(object, "header")},
		{Type: ByRegex, Text: firstText(object, "pattern", "regex")},
	} {
		if candidate.Text != "" && (from == "" || from == candidate.Type) {
			return candidate
		}
	}
	return Selector{Text: "status_code"}
}

func firstText(object monitoring.Object, keys ...string) string {
	for _, key := range keys {
		if text := monitoring.TextAt(object, key); text != "" {
			return text
		}
	}
	return ""
}
