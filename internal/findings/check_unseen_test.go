package findings_test

import (
	"cmp"
	"testing"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/families"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/codec"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/findings"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/clitest"
)

func TestWhatTheAgentNeverShows(t *testing.T) {
	// reading is healthy if the probe is, and the extraction's field is as wanted.
	reading := func(members, field, wanted string) document {
		table := `t decision_table {"inputs":[{"key":"p","source_node_id":"p","field":"status"},{"key":"x","source_node_id":"x","field":"` + field + `"}],
			"rules":[{"match":{"p":"healthy","x":"` + wanted + `"},"status":"healthy","verdict":"healthy"},{"match":{},"status":"down","verdict":"down"}]}`
		return chain(web, table).wired("p>x x>t p>t t>o", `x extract_field {`+members+`}`)
	}
	finding := func(sourceType, expression string) document {
		return reading(`"source_type":"`+sourceType+`","expression":"`+expression+`"`, "status", "healthy")
	}
	answers := func(joined string) document {
		return limit(lookup, `"fail_closed_field":"probe_failed","crit":{"op":"!=","value":"`+joined+`"}`).
			wired("p>t t>o p>u u>o2", "u"+decide[1:], "o2"+out[1:])
	}
	const never = "E expression: never find"
	run(t, findingsOf, []row{
		{finding("regex", `token valid`), never},
		{finding("regex", `Basic (plan|tier)`), never},
		{finding("regex", `csrftoken \\w+`), never},
		{finding("regex", `token valid|ok`), ""},
		{finding("regex", `token \\S+ valid`), ""},
		{finding("regex", `(?i)token valid`), ""},
		{finding("regex", `token \"é`), ""},
		{finding("jsonpath", `$.codes.200`), never},
		{finding("jsonpath", `$.codes['7']`), never},
		{finding("jsonpath", `$['a.b']`), never},
		{finding("jsonpath", `$[0].status`), never},
		{finding("jsonpath", `$.items[*].status`), never},
		{finding("jsonpath", `$.items.0`), "W expression: an index"},
		{finding("jsonpath", `$['a']['b'][200].v2`), ""},
		{reading(`"path":"$.message"`, "value", "token valid"), `E match["x"]: never sees`},
		{reading(`"header":"X-Plan"`, "value", "Basic plan"), `E match["x"]: never sees`},
		{reading(`"path":"$.message"`, "value", "TOKEN valid"), ""},
		{answers("10.0.0.9,10.0.0.10"), "E crit.value: never sees"},
		{answers("10.0.0.10, 10.0.0.9"), "E crit.value: never sees"},
		{answers("10.0.0.10,10.0.0.9"), ""},
		{chain(lookup, `t decision_table {"inputs":[{"key":"p","source_node_id":"p"}],"rules":[
			{"match":{"p":"a.test,B.test"},"status":"healthy","verdict":"healthy"},{"match":{},"status":"down","verdict":"down"}]}`), ""},
		{limit(`p http_request {"url":"https://h","agent_id":"a","headers":{"X-Session":"20"}}`, `"field":"status_code","crit":{"op":"!=","value":"200"}`), ""},
		{probe("http_journey", `"steps":[{"url":"http://h","extract":{"v":"$['a.b']"}},{"url":"http://h/{{vars.v}}"}]`), "E extract: never set; W http_journey: hangs"},
	})
	run(t, refusalsOf, []row{{finding("regex", `C:\\\\1`), "E expression: Invalid regex"}, {finding("regex", `C:\\\\[1]`), ""}})
}

func TestAnExpectationThatTheAgentNeverMeets(t *testing.T) {
	for members, want := range map[string]string{
		`"expected_body":"token valid"`:                           "never_healthy",
		`"expected_body":"token"`:                                 "",
		`"expected_body":"ready","headers":{"X-Session":"ready"}`: "never_healthy",
		`"expected_json":{"$.codes.200":"1"}`:                     "never_healthy",
		`"expected_json":{"$['a.b']":"1"}`:                        "never_healthy",
		`"expected_json":{"$.plan":"Basic plan"}`:                 "never_healthy",
		`"expected_json":{"$.items[0].plan":"Basic"}`:             "",
		`"expected_headers":{"X-Scheme":"Bearer realm"}`:          "never_healthy",
		`"expected_body":"C:\\1"`:                                 "refused",
		`"expected_body":"C:\\0"`:                                 "",
	} {
		check := codec.Check(clitest.Arguments(t, families.DeclarativeCheck, `{"http":{"url":"https://example.com","agent_id":"a",`+members+`}}`))
		got := ""
		for _, f := range append(findings.RefusedExpectations(check.Shorthand), findings.OfCheck(check)...) {
			got += cmp.Or(f.Name, "refused")
		}
		if got != want {
			t.Errorf("%s: got %q, want %q", members, got, want)
		}
	}
}

func TestAnUnreachableLimitIsAnErrorOnTheOnlyWayDown(t *testing.T) {
	const beyond = `{"op":">","value":150}`
	counting := limit(query, `"field":"count","warn":{"op":">","value":5},"crit":`+beyond)
	run(t, findingsOf, []row{
		{counting, "E crit: Nothing can reach"},
		{limit(query, `"field":"count","warn":`+beyond), "W warn: Nothing can reach"},
		{counting.wired("p>t t>o p>u u>o2", `u threshold_assert {"crit":{"op":"==","value":0}}`, "o2"+out[1:]), "W crit: Nothing can reach"},
		{limit(`p tcp_connect {"host":"h","port":22,"agent_id":"a","timeout_ms":100}`, `"field":"latency_ms","crit":`+beyond), "W crit: Nothing can reach"},
	})
}
