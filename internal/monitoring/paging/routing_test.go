package paging_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring/paging"
)

func decoded(t *testing.T, document string) (object monitoring.Object) {
	t.Helper()
	if err := json.Unmarshal([]byte(document), &object); err != nil {
		t.Fatal(err)
	}
	return object
}

func TestWhatAnExpressionTakes(t *testing.T) {
	alert := decoded(t, `{"severity":"critical","tags":[],"metadata":{"team":"shop","n":5,"s":"5","on":true,"none":null,"list":["a","b"],"deep":{"k":"v"},"a.b":1}}`)
	alert["event_id"], alert["device_uid"] = paging.Varying{}, paging.Varying{MayBeAbsent: true}
	const unsure = `{"alert.device_uid":"sw-1"}`
	test := func(key, rest string) string { return `{"field":"alert.metadata.` + key + `",` + rest + "}" }
	for want, expressions := range map[paging.Truth][]string{
		paging.Maybe: {
			unsure, `{"not":` + unsure + "}", `{"all":[{},` + unsure + "]}", `{"field":"alert.device_uid","exists":true}`, `{"field":"alert.event_id","contains":"a"}`,
			test("team", `"matches":"(?<a>s)(?&a)"`),
		},
		paging.Yes: {
			`{"field":"alert.event_id","exists":true}`, `{"any":[{},` + unsure + "]}", test("team", `"matches":"^(?!payments)"`), test("team", `"matches":"^[[:alpha:]]+$"`),
			`{}`, `{"alert.severity":"critical","alert.metadata.team":"shop"}`, `{"any":[{"not":{}},{}]}`, `{"alert.metric_name":null}`, `{"field":"alert.tags","exists":true}`,
			test("n", `"equals":"5"`), test("s", `"equals":5`), test("on", `"equals":true`), test("none", `"equals":null`), test("none", `"exists":false`),
			test("list", `"in":["b","c"]`), test("team", `"contains":"ho"`), test("team", `"matches":"h.p"`), test("deep.k", `"equals":"v"`), `{"not":` + test("gone", `"contains":""`) + "}",
		},
		paging.No: {
			`{"all":[{"not":{}},` + unsure + "]}", test("team", `"matches":"^(?!shop)"`),
			`{"not":{}}`, `{"alert.severity":"Critical"}`, `{"all":[{},{"not":{}}]}`, `{"field":"alert.tags","contains":""}`,
			test("on", `"equals":"true"`), test("gone", `"equals":null`), test("deep", `"contains":"v"`), test("none", `"matches":".*"`), test("a.b", `"exists":true`), test("list.0", `"equals":"a"`),
		},
	} {
		for _, expression := range expressions {
			if got := paging.ParseExpression(decoded(t, expression)).Matches(paging.Alert{Fields: alert}); got != want {
				t.Errorf("%s: got %d, want %d", expression, got, want)
			}
		}
	}
}

func TestWhoIsTold(t *testing.T) {
	route := func(id string, priority int64, policy string, goesOn bool) paging.Route {
		return paging.Route{ID: id, Name: id, Enabled: true, Priority: priority, PolicyID: policy, Continue: goesOn}
	}
	routing := paging.Routing{
		LinksKnown: true, Channels: map[string]paging.Channel{"a": {Name: "a", Enabled: true}, "b": {Name: "b", Enabled: true}, "off": {}},
		Policies: map[string]paging.Policy{
			"now": {Steps: []paging.Step{{Channels: []string{"a", "off"}}}}, "late": {Steps: []paging.Step{{DelaySeconds: 60, Channels: []string{"b"}}}},
			"off": {Steps: []paging.Step{{Channels: []string{"off"}}}},
		},
	}
	unsure := func(r paging.Route) paging.Route {
		r.Match = paging.ParseExpression(monitoring.Object{"alert.title": "x"})
		return r
	}
	for want, routes := range map[string][]paging.Route{
		"If it does not, no route takes ita 0?":                                            {unsure(route("1", 1, "now", false))},
		`If it does, route "1" takes it, and all its channels are disabled or failinga 0?`: {unsure(route("1", 1, "off", false)), route("2", 2, "now", false)},
		"^a 0?a 0?":           {unsure(route("1", 1, "now", false)), route("2", 2, "now", false)},
		"^a 0b 60?":           {unsure(route("1", 1, "late", true)), route("2", 2, "now", false)},
		"no route takes it":   {{ID: "disabled", PolicyID: "now"}},
		"^a 0":                {route("2", 1, "late", false), route("1", 1, "now", false)},
		"^a 0b 60":            {route("1", 1, "late", true), route("2", 2, "now", false)},
		"no delay":            {route("1", 1, "late", false), route("2", 2, "now", false)},
		"disabled or failing": {route("1", 1, "off", false)},
	} {
		delivery := routing.WithRoutes(routes).Follow(paging.Alert{Fields: monitoring.Object{"title": paging.Varying{}}})
		got := "^" + delivery.WhyNone
		for _, message := range delivery.Messages {
			got += fmt.Sprint(message.Channel.Name, " ", message.AfterSeconds)
			if !message.Sure {
				got += "?"
			}
		}
		if !strings.HasSuffix(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
