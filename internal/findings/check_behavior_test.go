package findings_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/codec"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/findings"

	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
)

const alertsOnUnknown = `"alert_policy":{"open_on_statuses":["down","unknown"]}`

func findingsOf(values family.Record) []findings.Finding {
	return append(refusalsOf(values), faultsOf(values)...)
}

func refusalsOf(values family.Record) []findings.Finding {
	return findings.Refusals(codec.ParseCheck(values))
}

func faultsOf(values family.Record) []findings.Finding { return findings.OfCheck(codec.Check(values)) }

// causes leaves out what a mistake leads to, which TestOutages is about.
func causes(values family.Record) []findings.Finding {
	return slices.DeleteFunc(findingsOf(values), func(f findings.Finding) bool {
		return slices.Contains([]findings.Code{findings.StaysHealthy, findings.OutageIsUnknown, findings.NeverHealthy, findings.NoVerdictOnHang.AsWarning()}, f.Code)
	})
}

var soundChecks = []document{
	chain(web, decide), chain(lookup, decide), chain(port, slow), limit(port, `"field":"latency_ms","fail_closed_field":"probe_failed"`),
	{[]string{web, "l" + slow[1:], strings.Replace(decide, `}],`, `},{"key":"l","source_node_id":"l","field":"status"}],`, 1), out}, "p>l p>t l>t t>o", ""},
	limit(`p tls_handshake {"host":"example.com","agent_id":"a"}`, `"field":"leaf_days_remaining","fail_closed_field":"probe_failed","crit":{"op":"<=","value":7}`),
	chain(`p vantage_point {"agent_id":"a"}`, decide, devices),
	probe("tcp_connect", `"host":"{{ target.host }}","port":"{{target.port}}"`, `"target_binding":{"mode":"service_targets","target_ids":["a"],"host":"h","port":22}`),
	limit(query, `"field":"count","crit":{"op":">","value":"{{inputs.x}}"},"warn":{"op":"matches","value":"^1"}`, inputX),
	get(`"body":"{\"a\":{\"b\":{{inputs.x}}} }","headers":{"X":"${target.zone}"}`, inputX, `"target_binding":{"mode":"singleton","metadata":{"zone":"a"}}`),
	get(`"body":"{\"a\":{\"b\":\"${target.target_key}\"}}"`),
	get(`"expected_statuses":[302],"follow_redirects":false`),
	get(`"credential_slot":"s"`, `"credential_slots":[{"slot":"s"}]`, `"credential_bindings":[{"slot":"s","credential_rule_id":`+someID+`}]`),
	get(`"headers":{"X-T":"Bearer {{inputs.x}}"}`, inputX),
	chain(web, slow).wired("p>t t>o p>u u>o2", `u threshold_assert {"field":"assertions_passed","crit":{"op":"==","value":"false"}}`, `o2 alert_output {"summary_template":"{{status}} {{target.target_key}}"}`),
	chain(port, slow).wired("p>t t>o q>u u>o2", `q tcp_connect {"host":"h","port":1}`, "u"+slow[1:], `o2 alert_output {}`),
	chain(web, `t decision_table {"rules":[{"match":{"p":"down"},"status":"down","verdict":"down"},`+well+rest+`]}`),
	extracting(`"source_type":"header","expression":"age"`, alertsOnUnknown).wired("p>x x>t t>o p>u u>o2", "u"+decide[1:], `o2 alert_output {}`),
}

func TestSoundChecksGetNoFinding(t *testing.T) {
	for _, sound := range soundChecks {
		run(t, findingsOf, []row{{sound, ""}})
	}
}

func TestBehavior(t *testing.T) {
	policy := func(members string) document { return chain(port, slow, `"alert_policy":{`+members+`}`) }
	steps := func(list string, more ...string) document {
		return probe("http_journey", `"steps":[`+list+`]`, more...)
	}
	crit := func(source, field, op, value string, more ...string) document {
		return limit(source, fmt.Sprintf(`"field":%q,"crit":{"op":%q,"value":%s}`, field, op, value), more...)
	}
	matching := func(source, key string) document {
		return chain(source, `t decision_table {"rules":[{"match":{"`+key+`":"down"},"status":"down","verdict":"down"},`+rest+`]}`)
	}
	bound := `{"slot":"s","credential_secret_id":` + someID + `}`
	run(t, causes, []row{
		{get(`"body":"{{inputs.y}} ${inputs.z}"`, inputX), `E body: undeclared input "y"; E body: undeclared input "z"`},
		{get(`"body":"{{inputs.x}}"`, `"inputs":[{"key":"x","type":"string"}]`), "E body: has no value"},
		{get(`"body":"{{target.ip}} ${target.zone}"`), `E body: no field "ip"; E body: no field "zone"`},
		{get(`"body":"{{target.tags.a}} {{target.name}}"`, devices), "E http_request: over devices; E body: tags; E body: name"},
		{chain(`p srql_query {"query":"in:x {{target.tags.a}} {{target.url}}"}`, decide, devices), `E query: no field "url"`},
		{probe("http_request", `"url":"{{target.url}}"`), "E url: sets no url"},
		{probe("tcp_connect", `"host":"${target.ip}","port":1`, devices), "E tcp_connect: over devices; E host: host name"},
		{get(`"body":"${HOME}"`), "E body: taken for a placeholder"},
		{get(`"body":"{\"a\":{\"b\":\"{{inputs.x}}\"}}"`, inputX), "W body: closing brace"},
		{crit(port, "latency_ms", ">", `"{{inputs.x}}"`, inputX), "E crit.value: Placeholder in a threshold"},
		{crit(port, "latency_ms", "!=", `"${inputs.x}"`, inputX), "E crit.value: Placeholder in a threshold"},
		{crit(query, "count", ">", `"${inputs.x}"`, inputX), "E crit.value: does not substitute"},
		{probe("tls_handshake", `"host":"h","port":"{{inputs.x}}"`, inputX), "W port: Placeholder in port; E host: never succeed"},
		{probe("tls_handshake", `"host":"h","min_days_remaining":"{{inputs.x}}","timeout_ms":"{{inputs.x}}"`, inputX), "W : not substituted; W : not substituted; E : hangs"},
		{chain(`p tcp_connect {"host":"h","port":1,"agent_id":"{{inputs.x}}"}`, slow, inputX), "E agent_id: Placeholder in agent_id"},
		{get(`"timeout_ms":"5s"`), "W timeout_ms: not a number; E : hangs"},

		{get(`"credential_slot":"s"`, `"credential_slots":[{"slot":"s","required":false}]`), "E credential_slot: not bound"},
		{chain(port, slow, `"credential_bindings":[`+bound+`]`), "E credential_bindings: undeclared slot"},
		{chain(port, slow, `"credential_slots":[{"slot":"s"}],"credential_bindings":[`+bound+`,{"slot":"s","credential_rule_id":`+someID+`}]`), "W credential_bindings: twice"},
		{policy(`"window_seconds":90`), "E window_seconds: multiple of 60"},
		{policy(`"window_seconds":59,"priority":101,"cooldown_seconds":-1,"renotify_seconds":604801,"threshold":0`), "W priority: range; W threshold: range; W window_seconds: range; W cooldown_seconds: range; W renotify_seconds: range"},
		{policy(`"open_on_statuses":["healthy"]`), "E open_on_statuses: on healthy"},
		{policy(`"threshold":2`), "E threshold: above 1"},
		{chain(port, slow, `"state":"draft"`), "W state: draft"},
		{chain(port, slow, `"target_binding":{"mode":"service_targets","selector_query":"in:services"}`), "E selector_query: no targets"},
		{chain(port, slow, `"target_binding":{"mode":"singleton","port":"22"}`), "E target_binding.port: not a number"},
		{chain(`p vantage_point {"agent_id":"a"}`, decide), "W vantage_point: no device"},

		{steps(`{"url":"http://h","assertions":[{"field":"a"}],"extract":[{"key":"a"}]}`), "W assertions: never read; W extract: no name"},
		{steps(`{"url":"http://h/{{vars.v}}","extract":{"v":"$.v"}},{"url":"http://h/{{vars.v}}/{{steps.step_1.v}}/{{steps.two.v}}"}`), "E steps[0].url: vars.v; E steps[1].url: steps.two.v"},
		{probe("http_journey", `"steps":[{"url":"http://h"}],"timeout_ms":5,"credential_slot":"s"`, `"credential_slots":[{"slot":"s"}],"credential_bindings":[`+bound+`]`), "W credential_slot: ignored; W timeout_ms: ignored"},
		{get(`"expected_statuses":[-2]`), "E expected_statuses[0]: No answer has the status -2"},
		{get(`"headers":{"host":"a"}`), `W headers["host"]: ignored`},
		{probe("tls_handshake", `"host":"https://shop.example.com"`), "E host: drops this target"},
		{probe("tls_handshake", `"host":"shop.example.com:443"`), "E host: never succeed"},
		{probe("http_request", `"url":"https:///x"`), "E url: drops this target"},
		{probe("http_request", `"url":"https://h/a b"`), "E url: drops this target"},
		{probe("http_request", `"url":"https://h:70000/"`), "E url: drops this target"},
		{probe("dns_lookup", `"hostname":"192.0.2.1","record_type":"PTR","nameserver":"192.0.2.53"`), "E hostname: never succeed"},
		{probe("dns_lookup", `"hostname":"bücher.example","nameserver":"192.0.2.53:53"`), "E hostname: never succeed"},
		{probe("dns_lookup", `"hostname":"h","nameserver":"192.0.2.53"`, `"target_binding":{"mode":"singleton","port":443}`), "W nameserver: target's port"},
		{get(`"timeout_ms":26000`), "E http_request: hangs gives no verdict"},
		{probe("tls_handshake", `"host":"h"`, `"schedule":{"timeout_seconds":2}`), "E tls_handshake: hangs gives no verdict"},
		{crit(port, "latency_ms", ">", `26000`), "E tcp_connect: hangs gives no verdict"},
		{crit(query, "count", ">", `100`), "E crit: Nothing can reach"},
		{limit(`p tls_handshake {"host":"h","agent_id":"a"}`, `"field":"leaf_days_remaining","warn":{"op":"<","value":7},"crit":{"op":"<","value":30}`), "W warn: Nothing can reach"},
		{extracting(`"source_type":"jsonpath","expression":"$.errors","default":0`), "W http_request: long body passes"},
		{get(`"expected_statuses":[302]`), "W expected_statuses: followed"},
		{probe("dns_lookup", `"hostname":"h","record_type":"SRV"`), "E dns_lookup: never succeed"},
		{chain(`p tcp_connect {"host":"h","port":1}`, slow), "W nodes[0].tcp_connect: no agent"},
		{chain(port, decide).wired("p>t q>t r>t t>o", `q tcp_connect {"host":"h","port":1}`, "r"+query[1:]), "W nodes[3].tcp_connect: no agent"},

		{crit(port, "host", "matches", `".*"`), "E crit.op: matches"},
		{crit(port, "connected", "==", `"False"`), "E value: boolean"},
		{crit(port, "connected", "==", `0`), "E value: boolean"},
		{crit(web, "status_code", "==", `"500.0"`), "W value: written as text"},
		{crit(web, "status_code", "==", `[500]`), "E value: one value"},
		{crit(web, "status_code", "in", `"500,503"`), "E value: needs a list"},
		{crit(port, "latency_ms", ">", `"abc"`), "E value: needs a number"},
		{crit(lookup, "answers", "contains", `"192.0.2.1"`), "W op: membership"},
		{matching(web, "q"), `E match["q"]: undeclared input`},
		{matching(query, "p"), `E match["p"]: undeclared input`},
		{chain(web, strings.Replace(decide, `_id":"p"`, `_id":"q"`, 1)), "W source_node_id: unknown node"},

		{crit(port, "latency", ">", `1`), `W field: no field "latency"`},
		{crit(query, "cuont", ">", `1`), `W field: no field "cuont"`},
		{crit(port, "status", "==", `"down"`), "W field: status"},
		{limit(port, `"fail_closed_field":"failed"`), "W fail_closed_field: no field"},
		{chain(web, strings.Replace(decide, `"field":"status"`, `"field":"code"`, 1)), "W inputs[0].field: no field"},
		{extracting(`"field":"httptrace.total_ms"`, alertsOnUnknown), "W extract_field.field: no field"},

		{chain(port, slow).wired("p>t t>o", `o2 alert_output {}`), "W nodes[3]: no incoming edge"},
		{chain(port, slow).wired("p>t p>u t>o u>o", "u"+slow[1:]), "W nodes[2]: several incoming"},
		{chain(port, slow).wired("p>t q>t t>o", "q"+port[1:]), "W nodes[1]: only one"},
		{chain(port, slow).wired("t>o"), "W nodes[0]: leads to no output; W nodes[1]: no incoming edge"},
		{chain(`p tls_handshake {"host":"h","agent_id":"a","min_days_remaining":7}`, slow), "W min_days_remaining: no effect"},
	})
}

func TestAMistypedFieldNamesTheNearest(t *testing.T) {
	for field, want := range map[string]string{"days_remaining": "leaf_days_remaining", "latency": "latency_ms", "Issuer": "issuer_cn"} {
		found := causes(limit(`p tls_handshake {"host":"h","agent_id":"a"}`, `"field":"`+field+`","crit":{"op":"<","value":7}`).record(t))
		if len(found) != 1 || !strings.Contains(found[0].Detail, `Did you mean "`+want+`"`) {
			t.Errorf("%s: got %v, want %s", field, found, want)
		}
	}
}

// Each value of each sound check, at every depth, takes a turn at being unknown.
func TestUnknownValuesGiveNoFinding(t *testing.T) {
	for _, sound := range soundChecks {
		values := sound.record(t)
		for name, value := range values {
			whole, err := value.ToTerraformValue(t.Context())
			if err != nil {
				t.Fatal(err)
			}
			err = tftypes.Walk(whole, func(hidden *tftypes.AttributePath, _ tftypes.Value) (bool, error) {
				partial, err := tftypes.Transform(whole, func(at *tftypes.AttributePath, v tftypes.Value) (tftypes.Value, error) {
					if at.Equal(hidden) {
						return tftypes.NewValue(v.Type(), tftypes.UnknownValue), nil
					}
					return v, nil
				})
				if err != nil {
					return false, err
				}
				edited := maps.Clone(values)
				edited[name], err = value.Type(t.Context()).ValueFromTerraform(t.Context(), partial)
				if found := findingsOf(edited); len(found) > 0 {
					t.Errorf("with %s %s unknown in %v: %s", name, hidden, sound, found[0].Summary)
				}
				return true, err
			})
			if err != nil {
				t.Fatal(err)
			}
		}
	}
}
