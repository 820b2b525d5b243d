package monitoring_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring"
)

func decoded(t *testing.T, document string) (object map[string]monitoring.Value) {
	t.Helper()
	if err := json.Unmarshal([]byte(document), &object); err != nil {
		t.Fatal(err)
	}
	return object
}

func TestWhatAnExpressionTakes(t *testing.T) {
	alert := decoded(t, `{"severity":"critical","tags":[],"metadata":{"team":"shop","n":5,"s":"5","on":true,"none":null,"list":["a","b"],"deep":{"k":"v"},"a.b":1}}`)
	test := func(key, rest string) string { return `{"field":"alert.metadata.` + key + `",` + rest + "}" }
	for want, expressions := range map[bool][]string{
		true: {
			`{}`, `{"alert.severity":"critical","alert.metadata.team":"shop"}`, `{"any":[{"not":{}},{}]}`, `{"alert.metric_name":null}`, `{"field":"alert.tags","exists":true}`,
			test("n", `"equals":"5"`), test("s", `"equals":5`), test("on", `"equals":true`), test("none", `"equals":null`), test("none", `"exists":false`),
			test("list", `"in":["b","c"]`), test("team", `"contains":"ho"`), test("team", `"matches":"h.p"`), test("deep.k", `"equals":"v"`), `{"not":` + test("gone", `"contains":""`) + "}",
		},
		false: {
			`{"not":{}}`, `{"alert.severity":"Critical"}`, `{"all":[{},{"not":{}}]}`, `{"field":"alert.tags","contains":""}`,
			test("on", `"equals":"true"`), test("gone", `"equals":null`), test("deep", `"contains":"v"`), test("none", `"matches":".*"`), test("a.b", `"exists":true`), test("list.0", `"equals":"a"`),
		},
	} {
		for _, expression := range expressions {
			if monitoring.Matches(decoded(t, expression), alert) != want {
				t.Errorf("%s: want %t", expression, want)
			}
		}
	}
}

func TestWhoIsTold(t *testing.T) {
	route := func(id string, priority int64, policy string, goesOn bool) monitoring.Route {
		return monitoring.Route{ID: id, Name: id, Enabled: true, Priority: priority, PolicyID: policy, Continue: goesOn}
	}
	routing := monitoring.Routing{
		LinksKnown: true, Channels: map[string]monitoring.Channel{"a": {Name: "a", Enabled: true}, "b": {Name: "b", Enabled: true}, "off": {}},
		Policies: map[string]monitoring.Policy{
			"now": {Steps: []monitoring.Step{{Channels: []string{"a", "off"}}}}, "late": {Steps: []monitoring.Step{{DelaySeconds: 60, Channels: []string{"b"}}}},
			"off": {Steps: []monitoring.Step{{Channels: []string{"off"}}}},
		},
	}
	for want, routes := range map[string][]monitoring.Route{
		"no route takes it":   {{ID: "disabled", PolicyID: "now"}},
		"a 0":                 {route("2", 1, "late", false), route("1", 1, "now", false)},
		"a 0b 60":             {route("1", 1, "late", true), route("2", 2, "now", false)},
		"no delay":            {route("1", 1, "late", false), route("2", 2, "now", false)},
		"disabled or failing": {route("1", 1, "off", false)},
	} {
		routing.Routes = routes
		messages, got := routing.Follow(nil)
		for _, message := range messages {
			got += fmt.Sprint(message.Channel.Name, " ", message.AfterSeconds)
		}
		if !strings.HasSuffix(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
