package findings_test

import (
	"strings"
	"testing"
)

func TestStructure(t *testing.T) {
	sound := chain(port, slow)
	input := func(members string) document { return chain(port, slow, `"inputs":[{"key":"x",`+members+`}]`) }
	jsonPath := func(expression string) document {
		return extracting(`"source_type":"jsonpath","expression":"` + expression + `"`)
	}
	lastRule := func(inputs, match string) document {
		return chain(web, `t decision_table {"inputs":[`+inputs+`],"rules":[{"match":`+match+`,"status":"down","verdict":"down"}]}`)
	}
	run(t, refusalsOf, []row{
		{sound.wired("p>t t>o", out), "E nodes[3].id: Duplicate node"},
		{chain(port, slow, `"edges":[{"id":"e","source":"p","target":"t"},{"id":"e","source":"t","target":"o"}]`), "E edges[1].id: Duplicate edge"},
		{chain(port, slow, `"inputs":[{"key":"x","type":"string"},{"key":"x","type":"string"}]`), "E inputs[1].key: Duplicate input"},
		{chain(port, slow, `"credential_slots":[{"slot":"s"},{"slot":"s"}]`), "E credential_slots[1].slot: Duplicate credential"},
		{document{nodes: []string{port}}, "E nodes: no output"},

		{sound.wired("p>t t>oo"), "E edges[1].target: Unknown node"},
		{sound.wired("q>t t>o"), "E edges[0].source: Unknown node"},
		{sound.wired("p>o"), "E edges[0]: not fed a verdict"},
		{extracting(`"field":"body"`).wired("p>x x/out>o"), "E edges[1]: not fed a verdict"},
		{extracting(`"field":"body"`).wired("p>t t>x"), "E edges[1]: takes a signal"},
		{extracting(`"field":"body"`).wired("p/signal>x/in x/out>t x/signal>t x/value>t t/verdict>o"), ""},
		{sound.wired("t>p"), "E edges[0].target: takes no input"},
		{sound.wired("o>t"), "E edges[0].source: leaves an output"},
		{sound.wired("p/verdict>t/x"), "E source_handle: Unknown handle; E target_handle: Unknown handle"},
		{chain(web, decide).wired("p>t/p p>t/in:p p>t/in t>o"), ""},
		{chain(web, decide).wired("p>t/q t>o"), "E edges[0].target_handle: Unknown handle"},
		{chain(web, decide).wired("t>t"), "E edges[0]: Cycle"},
		{chain(web, decide).wired("p>t t>u u>t", "u"+decide[1:]), "E edges[2]: Cycle"},

		{probe("dns_lookup", `"hostname":" "`), "E nodes[0].dns_lookup: Incomplete"},
		{probe("dns_lookup", `"host":"example.com"`), ""},
		{limit(port, `"field":"port"`), "E nodes[1].threshold_assert: Incomplete"},
		{extracting(`"cast":"number"`), "E nodes[1].extract_field: Incomplete"},
		{lastRule(`{"key":"a"}`, `{"a":"down"}`), "E rules[0].match: no catch-all"},
		{lastRule(`{"key":"a"}`, `{"b":"*"}`), `E match["b"]: undeclared input`},
		{lastRule(`{"key":"a"},{"key":"a"}`, `{"a":"*"}`), ""},
		{lastRule(``, `{"b":"*"}`), ""},
		{probe("http_request", `"url":"example.com"`), "E http_request.url: Invalid URL"},
		{probe("http_journey", `"steps":[{"url":" {{target.url}}\n"},{"url":"{{target.url}}/x"}]`), "E steps[1].url: Invalid URL"},
		{jsonPath("a.b"), "E expression: JSONPath"},
		{jsonPath("$..b"), "E expression: JSONPath"},
		{jsonPath("$.a[?(@.b)]"), "E expression: JSONPath"},
		{jsonPath("$" + strings.Repeat(".a", 17)), "E expression: JSONPath"},
		{jsonPath("$" + strings.Repeat(".a['b.c']", 5)), ""},
		{extracting(`"path":"a..b"`), ""},

		{chain(port, slow, `"target_binding":{"mode":"srql_devices"}`), "E target_binding: scope_query"},
		{chain(port, slow, `"target_binding":{"mode":"service_targets","target_ids":[]}`), "E target_binding: target_ids"},
		{input(`"type":"number","min":2,"max":1`), "E inputs[0].min: above its max"},
		{input(`"type":"integer","default":1.5`), "E inputs[0].default: type"},
		{input(`"type":"number","default":"5"`), "E inputs[0].default: type"},
		{input(`"type":"boolean","default":1`), "E inputs[0].default: type"},
		{input(`"type":"number","default":0,"min":1`), "E inputs[0].default: below"},
		{input(`"type":"string","default":0,"min":1`), ""},
		{chain(port, slow, inputX, `"parameter_overrides":{"x":10,"y":1}`), `E ["x"]: above; E ["y"]: undeclared input`},

		{get(`"credential_slot":"s"`), "E http_request.credential_slot: Undeclared"},
		{probe("http_journey", `"steps":[{"url":"http://h","credential_slot":"s"}]`), "E steps[0].credential_slot: Undeclared"},
		{chain(port, slow, `"credential_slots":[{"slot":"s"}],"credential_bindings":[{"slot":"s"}]`), "E credential_bindings: one secret or one rule"},
		{chain(port, slow, `"credential_slots":[{"slot":"s"}],"credential_bindings":[{"slot":"s","credential_secret_id":`+someID+`,"credential_rule_id":`+someID+`}]`), "E credential_bindings: one secret or one rule"},

		{get(`"headers":{"Authorization":"hunter2","X-API-Key":"{{inputs.x}}","api-key":" "}`), `E ["Authorization"]: Secret in header; E ["X-API-Key"]: Secret in header`},
		{get(`"headers":{"X-A":"bearer hunter2","X-B":"Bearer","Token":"hunter2"}`), `E ["Token"]: refused as a secret`},
		{get(`"body":"Authorization: Basic hunter2"`), "E body: Secret"},
		{get(`"body":"{\"password\":\"x\"}"`), ""},
		{probe("http_request", `"url":"https://me:hunter2@example.com"`), "E url: Secret"},
		{probe("http_request", `"url":"https://example.com/@me?a=b@c"`), ""},
		{chain(port, slow, `"description":"-----BEGIN RSA PRIVATE KEY----- hunter2"`), "E description: Secret"},
		{chain(port, slow, `"target_binding":{"mode":"singleton","metadata":{"a":[{"Password":"hunter2"}],"headers":{"api-key":"hunter2"}}}`), "E metadata: refused as a secret; E metadata: Secret in header"},
		{probe("http_journey", `"steps":[{"url":"http://h","extract":{"token":"$.t"}},{"url":"http://h","extract":[{"name":"token"}]}]`), "E steps[0].extract: refused as a secret"},
		{chain(port, slow, `"inputs":[{"key":"token","type":"string"}]`), ""},
		{chain(port, slow, `"ui_layout":{"nodes":{"token":{"x":1,"y":1}}}`), `E ui_layout.nodes["token"]: refused as a secret`},
	})
}
