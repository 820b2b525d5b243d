package graph_test

import (
	"encoding/json"
	"errors"
	"strings"
	"testing"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring/graph"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring"
)

// The recorded verdicts hold no timeout, no placeholder and none of the server's evaluator.
func TestWhatNoRecordingShows(t *testing.T) {
	const (
		web     = `{"id":"p","http_request":{"url":"https://shop.example.com","timeout_ms":4000}}`
		query   = `{"id":"p","srql_query":{"query":"in:devices","limit":50}}`
		server  = `,{"id":"q","srql_query":{"query":"in:devices"}}`
		slow    = `"field":"latency_ms","crit":{"op":">","value":"{{inputs.ms}}"}`
		matches = `"field":"body","crit":{"op":"matches","value":"^err"}`
		input   = `,"inputs":[{"key":"ms","type":"integer","default":900}],"parameter_overrides":{"ms":100}`
	)
	for name, test := range map[string]struct {
		source, threshold, more, situation string
		want                               monitoring.Status
	}{
		"the agent leaves an input in a limit alone": {web, slow, input, `{"latency_ms":500}`, monitoring.Healthy},
		"the server fills in the override":           {web + server, slow, input, `{"latency_ms":500}`, monitoring.Down},
		"an input without a value":                   {web + server, slow, "", `{}`, monitoring.Unknown},
		"the agent fails closed":                     {web, slow, input, `{"failure":"refused"}`, monitoring.Down},
		"the server does not":                        {web + server, slow, input, `{"failure":"refused"}`, monitoring.Healthy},
		"the agent cannot match":                     {web, matches, "", `{"body":"error"}`, monitoring.Healthy},
		"the server can":                             {web + server, matches, "", `{"body":"error"}`, monitoring.Down},
		"a hang within the run":                      {web, slow, input, `{"failure":"timeout"}`, monitoring.Down},
		"an answer after the timeout":                {web, slow, input, `{"latency_ms":5000}`, monitoring.Down},
		"a hang for the whole run":                   {web, slow, input + `,"schedule":{"timeout_seconds":4}`, `{"failure":"timeout"}`, monitoring.None},
		"targets hang in turn":                       {web, slow, input + `,"schedule":{"timeout_seconds":8},"target_binding":{"mode":"service_targets","target_ids":["a","b"]}`, `{"failure":"timeout"}`, monitoring.None},
		"a probe over devices":                       {web, slow, input + `,"target_binding":{"mode":"srql_devices","scope_query":"in:devices"}`, `{}`, monitoring.None},
		"a dropped target":                           {`{"id":"p","tls_handshake":{"host":"https://shop.example.com"}}`, slow, input, `{}`, monitoring.None},
		"a target field without a value":             {`{"id":"p","http_request":{"url":"https://{{target.host}}/"}}`, slow, input, `{}`, monitoring.None},
		"a slot without a binding":                   {`{"id":"p","http_request":{"url":"https://h/","credential_slot":"s"}}`, slow, input, `{}`, monitoring.None},
		"rows are counted":                           {query, `"crit":{"op":">","value":2}`, "", `{"rows":[{},{},{}]}`, monitoring.Down},
		"up to the limit":                            {query, `"crit":{"op":">","value":50}`, "", `{"rows":70}`, monitoring.Healthy},
		"a sound target meets the expectation":       {web, `"field":"status_code","crit":{"op":"!=","value":204}`, "", `{}`, monitoring.Healthy},
		"a body is never made up":                    {web, `"field":"body","crit":{"op":"contains","value":"error"}`, "", `{}`, ""},
	} {
		var situation graph.Situation
		if err := json.Unmarshal([]byte(test.situation), &situation.Conditions); err != nil {
			t.Fatal(err)
		}
		got, err := checkOf(t, `{"nodes":[`+test.source+`,{"id":"t","threshold_assert":{`+test.threshold+`}},{"id":"o","alert_output":{}}],
			"edges":[{"source":"p","target":"t"},{"source":"t","target":"o"}]`+test.more+`}`).Evaluate(situation)
		if _, needsBody := errors.AsType[*graph.BodyNeededError](err); got.Status != test.want || needsBody != (test.want == "") {
			t.Errorf("%s: got %q, %v; want %q", name, got.Status, err, test.want)
		}
	}
}

func TestWhatTheAgentShowsAGraph(t *testing.T) {
	for _, test := range []struct {
		expectation, situation string
		want                   monitoring.Status
	}{
		{`"expected_body":"token valid"`, `{"body":"token valid"}`, monitoring.Down},
		{`"expected_body":"token valid"`, `{}`, monitoring.Down},
		{`"expected_body":"token [REDACTED], ok"`, `{"body":"token valid, ok"}`, monitoring.Healthy},
		{`"expected_body":"ready","headers":{"X-Session":"ready"}`, `{"body":"ready"}`, monitoring.Down},
		{`"expected_json":{"$.plan":"Basic plan"}`, `{"body":"{\"plan\":\"Basic plan\"}"}`, monitoring.Down},
		{`"expected_json":{"$.codes.200":"1"}`, `{"body":"{\"codes\":{\"200\":1}}"}`, monitoring.Down},
		{`"expected_json":{"$.codes.0":"1"}`, `{"body":"{\"codes\":[1]}"}`, monitoring.Healthy},
		{`"expected_json":{"$['a.b']":"1"}`, `{"body":"{\"a.b\":1}"}`, monitoring.Down},
		{`"expected_headers":{"X-Plan":"Basic plan"}`, `{"headers":{"X-Plan":"Basic plan"}}`, monitoring.Down},
		{`"expected_headers":{"Vary":"Origin,Accept"}`, `{"headers":{"Vary":"Origin","vary":"Accept"}}`, monitoring.Healthy},
		{`"expected_headers":{"Age":"1"}`, `{"headers":{"Age":"1","X-Large":"` + strings.Repeat("x", 17000) + `"}}`, monitoring.Down},
	} {
		var situation graph.Situation
		if err := json.Unmarshal([]byte(test.situation), &situation.Conditions); err != nil {
			t.Fatal(err)
		}
		got, err := checkOf(t, `{"http":{"url":"https://shop.example.com",`+test.expectation+`}}`).Evaluate(situation)
		if err != nil || got.Status != test.want {
			t.Errorf("%s with %.60s: got %q, %v; want %q", test.expectation, test.situation, got.Status, err, test.want)
		}
	}
}
