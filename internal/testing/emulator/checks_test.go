package emulator

import (
	"crypto/sha256"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"
)

const checksURL = "/api/v2/declarative-checks"

// checkWith is a valid check in which each given piece of JSON is replaced by the next.
func checkWith(replacements ...string) string {
	return strings.NewReplacer(replacements...).Replace(`{"slug":"shop","name":" Shop ","credential_slots":[{"slot":"api"}],"nodes":[
		{"id":"probe","kind":"http_request","config":{"url":"https://shop.example.com"}},
		{"id":"limit","kind":"threshold_assert","config":{"fail_closed_field":"probe_failed"}},{"id":"out","kind":"alert_output"}],
		"edges":[{"id":"a","source":"probe","target":"limit"},{"id":"b","source":"limit","target":"out"}]}`)
}

func (h harness) postCheck(replacements ...string) answer {
	h.t.Helper()
	return h.send(http.MethodPost, checksURL, checkWith(replacements...), "Content-Type", "application/json")
}

func (h harness) putCheck(slug string, changes Object) answer {
	h.t.Helper()
	return h.send(http.MethodPut, checksURL+"/"+slug, changes, "Content-Type", "application/json", ifMatchHeader, staleTag)
}

func TestACheckIsRefusedWithTheValidatorsCode(t *testing.T) {
	h := start(t, Options{})
	const url, limit, top = `"url":"https://shop.example.com"`, `"threshold_assert","config":{"fail_closed_field":"probe_failed"}`, `"nodes":[`
	for _, c := range [][3]string{
		{"required", url, ``},
		{"unknown_field", url, url + `,"retries":1`},
		{"invalid_type", `"alert_output"`, `"alert_output","config":null`},
		{"out_of_range", top, `"schedule":{"interval_seconds":29},` + top},
		{"invalid_slug", `"shop"`, `"Shop"`},
		{"invalid_mode", top, `"target_binding":{"mode":"all"},` + top},
		{"missing_alert_output", `"alert_output"`, limit},
		{"invalid_node_kind", "http_request", "ping"},
		{"duplicate_node_id", `"id":"limit"`, `"id":"probe"`},
		{"unknown_node", `"target":"out"`, `"target":"gone"`},
		{"cyclic_graph", `"target":"out"`, `"target":"limit"`},
		{"incompatible_handle", `"id":"a"`, `"id":"a","source_handle":"verdict"`},
		{"incompatible_handle_types", `"target":"limit"`, `"target":"out"`},
		{"missing_threshold", `"fail_closed_field"`, `"field"`},
		{"missing_catch_all", limit, `"decision_table","config":{"rules":[{"match":{"a":1},"status":"down","verdict":"v"}]}`},
		{"invalid_regex", limit, `"extract_field","config":{"source_type":"regex","pattern":"(?=a)"}`},
		{"invalid_url", "https://", ""},
		{"unknown_parameter", top, `"parameter_overrides":{"a":1},` + top},
		{"undeclared_credential_slot", url, url + `,"credential_slot":"other"`},
		{"secret_forbidden", url, url + `,"headers":{"X-Api-Key":"{{inputs.key}}"}`},
		{"secret_forbidden", url, url + `,"headers":{" Authorization ":"a"}`},
		{"secret_forbidden", url, url + `,"body":"Authorization : Basic abc"`},
		{"secret_forbidden", " Shop ", "https://shop.example.com belongs to a@example.com"},
		{"invalid_scope_query", top, `"target_binding":{"mode":"srql_devices","scope_query":"in:devices limit:5"},` + top},
		{"invalid_scope_query", top, `"target_binding":{"mode":"srql_devices","scope_query":"in:agents"},` + top},
		{"invalid_scope_query", top, `"target_binding":{"mode":"srql_devices","scope_query":"in:devices other:true"},` + top},
		{"invalid_type", `"http_request","config":{` + url, `"tcp_connect","config":{"host":"a","port":22.0`},
		{"invalid_jsonpath", limit, `"extract_field","config":{"source_type":"jsonpath","path":"$['` + strings.Repeat("a.", 15) + `a']"}`},
		{"required", limit, `"extract_field","config":{"expression":" "}`},
		{"invalid_type", limit, `"srql_query","config":{"query":"in:logs","limit":5.0}`},
		{"invalid_type", top, `"ui_layout":{"nodes":{"out":{"x":"1","y":1}}},` + top},
		{"secret_forbidden", "https://", "https://user@"},
		{"secret_forbidden", top, `"ui_layout":{"nodes":{"Token":{"x":1,"y":1}}},` + top},
	} {
		h.postCheck(c[1], c[2]).expect(http.StatusUnprocessableEntity, `"message":"`+c[0]+": ")
	}
	equal(t, len(h.Objects(Checks)), 0)
}

func TestACheckIsStoredAsSentUnderItsDefaults(t *testing.T) {
	h := start(t, Options{SkipContractCheck: true})
	created := h.postCheck(`"url":`, `"method":7,"body":null,"timeout_ms":" 5 ","url":`, `"id":"b"`, `"id":"b","target_handle":null`,
		`"nodes":[`, `"extra":1,"alert_policy":{"priority":null},"nodes":[`)
	created.expect(http.StatusCreated, `"name":"Shop"`, `"state":"draft"`, `"method":7`, `"body":null`, `" 5 "`, `"priority":null`, `"threshold":1`,
		`"source_handle":"signal"`, `"target_handle":"in"`, `"target_handle":null`, `{"id":"out","kind":"alert_output"}`, "!extra", "!ui_layout")
	check := created.object().child("data")
	equal(t, created.header.Get("ETag"), h.tagOf(Checks, "shop"))
	equal(t, check.Text("template_fingerprint"), fmt.Sprintf("%x", sha256.Sum256(encode(check.only(templateFields)))))
	h.get(checksURL + "/" + check.Text("id")).expect(http.StatusOK)

	h.putCheck("shop", Object{"slug": "other", "schedule": Object{"jitter_seconds": 1}}).expect(http.StatusOK, `"slug":"shop"`, `"method":7`)
	h.putCheck("shop", Object{"schedule": Object{"interval_seconds": 60}}).expect(http.StatusOK, `"jitter_seconds":15`)
	h.putCheck("shop", Object{"schema_version": 1}).expect(http.StatusUnprocessableEntity, "Validation error")
	h.postCheck().expect(http.StatusInternalServerError)
	h.Configure(func(b *Behavior) { b.PlainClashes = true })
	h.postCheck().expect(http.StatusUnprocessableEntity, "has already been taken")
}

func TestTheValidatorPassesWhatOnlyLooksWrong(t *testing.T) {
	h := start(t, Options{SkipContractCheck: true})
	const odd = `"body":"preauthorization: basic a","expected_statuses":["401"],"headers":{"X-T":"Bearer {{vars.t}}","X-V":2},"method":"",`
	h.postCheck(`"url":`, odd+`"url":`).expect(http.StatusCreated, odd)
	h.postCheck(`"shop"`, `"scoped"`, `"nodes":[`, `"target_binding":{"mode":"srql_devices","scope_query":"domain:a hostname:\"no limit:5\""},"nodes":[`).expect(http.StatusCreated)
	const table = `"decision_table","config":{"inputs":[{"key":"a"}],"rules":[{"match":{},"status":"down","verdict":"v"}]}`
	for handle, status := range map[string]int{"in:b": http.StatusUnprocessableEntity, "in:a": http.StatusCreated} {
		h.postCheck(`"shop"`, `"table"`, `"threshold_assert","config":{"fail_closed_field":"probe_failed"}`, table,
			`"id":"a"`, `"id":"a","target_handle":"`+handle+`"`).expect(status)
	}
}

func TestABindingIsNeverRemoved(t *testing.T) {
	h := start(t, Options{})
	secret, rule := h.create(Secrets, nil), h.create(Rules, Object{"enabled": false})
	bind := func(field, id string) answer {
		return h.putCheck("shop", Object{"credential_bindings": []Object{{"slot": "api", field: id}}})
	}
	h.postCheck().expect(http.StatusCreated)
	bind("credential_secret_id", unknownID).expect(http.StatusInternalServerError)
	first := bind("credential_rule_id", rule).expect(http.StatusOK).object().child("data").children("credential_bindings")[0]
	h.delete(Rules, rule).expect(http.StatusConflict, "credential_rule_in_use")
	bind("credential_secret_id", secret).expect(http.StatusOK, first.Text("id"), `"binding_kind":"secret"`, "!"+rule)
	h.get(checksURL).expect(http.StatusOK, `"credential_bindings":[]`, "!instances")

	h.putCheck("shop", Object{"credential_slots": []any{}, "credential_bindings": []any{}}).expect(http.StatusOK, secret)
	bind("credential_secret_id", secret).expect(http.StatusUnprocessableEntity, "undeclared_credential_slot")
	h.delete(Secrets, secret).expect(http.StatusConflict, "credential_in_use")
	h.send(http.MethodDelete, checksURL+"/shop", nil).expect(http.StatusNoContent)
	equal(t, h.inUse(secret), false)
}

func TestAManagedCheckDetachesOnlyWhenConfirmed(t *testing.T) {
	h := start(t, Options{})
	h.SeedChecks()
	slower := Object{"schedule": Object{"interval_seconds": 600}}
	h.putCheck(PackCheck, Object{"state": "disabled", "managed": false}).expect(http.StatusOK, `"managed":true`)
	h.putCheck(PackCheck, slower).expect(http.StatusUnprocessableEntity, "managed_detach_confirmation_required")
	h.putCheck(PackCheck, slower.with(Object{"confirm_detach": true})).expect(http.StatusOK, `"managed":false`)
}

func TestOnlyAMendedServerGeneratesTheRule(t *testing.T) {
	h := start(t, Options{})
	h.postCheck(`"nodes":[`, `"state":"enabled","nodes":[`).expect(http.StatusCreated)
	equal(t, len(h.Objects(AlertRules)), 0)
	h.Configure(func(b *Behavior) { b.CheckRules = true })
	h.putCheck("shop", Object{"alert_policy": Object{"priority": 500}}).expect(http.StatusOK)
	h.get(urlOf(AlertRules)).expect(http.StatusOK, "declarative_check:shop", `"priority":100`, `"enabled":true`, "critical")
	h.putCheck("shop", Object{"state": "disabled"}).expect(http.StatusOK)
	h.get(urlOf(AlertRules)).expect(http.StatusOK, `"enabled":false`)
	h.send(http.MethodDelete, checksURL+"/shop", nil).expect(http.StatusNoContent)
	equal(t, len(h.Objects(AlertRules)), 0)
}

func TestOnlyAServerPassMovesTheTag(t *testing.T) {
	h := start(t, Options{})
	tag := h.postCheck().header.Get("ETag")
	h.EvaluateOnAgent("shop", "device:a", "down")
	equal(t, h.get(checksURL+"/shop").expect(http.StatusOK, `"down":1`, `"device_uid":"a"`, `"last_evaluated_at":null`).header.Get("ETag"), tag)
	h.Evaluate("shop", "device:a", "healthy")
	h.get(checksURL+"/shop").expect(http.StatusOK, `"down":0`, `"total":1`, `!"last_evaluated_at":null`, `!"updated_at":`+tag)
}

func TestChecksShareASlidingLimitWithQueries(t *testing.T) {
	h := start(t, Options{})
	for range queriesPerWindow / 2 {
		h.get(checksURL).expect(http.StatusOK)
	}
	h.Advance(40 * time.Second)
	for range queriesPerWindow / 2 {
		h.get("/api/srql/catalog").expect(http.StatusOK)
	}
	h.postCheck().expect(http.StatusTooManyRequests, "rate_limited")
	equal(t, []int{h.RateLimited(), len(h.Objects(Checks))}, []int{1, 0})
	h.Advance(20 * time.Second)
	equal(t, h.get(checksURL).header.Get("X-RateLimit-Remaining"), "59")
}
