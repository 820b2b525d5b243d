package e2e

import (
	"flag"
	"fmt"
	"io"
	"maps"
	"math/rand/v2"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/families"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/clitest"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/emulator"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/released"
)

type object = emulator.Object

// with adds each optional key as it is, as null, or not at all.
func (d dice) with(required, optional object) object {
	for _, key := range slices.Sorted(maps.Keys(optional)) {
		switch d.IntN(4) {
		case 0:
			required[key] = nil
		case 1, 2:
			required[key] = optional[key]
		}
	}
	return required
}

// check has a node of every kind, and is valid for the server however little sense it makes.
func (d dice) check(slug, name string) object {
	text := func() any { return pick(d, d.text(), d.text(), " padded\n", "7", "") }
	number := func() any { return pick[any](d, 5000, "5000", "{{inputs.limit}}", " 5 ") }
	free := func() any {
		return pick[any](d, 7, "7", true, "true", "", " x ", "1.10", 0.1, d.text(), []any{1, "a", nil}, d.document(1))
	}
	probe := func(required, optional object) object {
		return d.with(d.with(required, optional), object{"timeout_ms": number(), "agent_id": pick(d, "edge-1", "egde-1")})
	}
	request := func() object {
		return d.with(object{"url": pick(d, "https://shop.example.com/?q=${x}", "{{target.url}}", " http://shop.example.com\n")}, object{
			"method": pick(d, "get", "POST"), "headers": pick(d, object{}, object{"Accept": text(), "X-Empty": ""}), "body": text(),
			"expected_statuses": pick(d, []int{}, []int{204, 200, 200}), "credential_slot": "api",
		})
	}
	condition := func() object { return object{"op": pick(d, "<", "in", "matches"), "value": free()} }
	rule := func(match object) object {
		return d.with(object{"match": match, "status": "down", "verdict": d.text()}, object{"id": text(), "summary": text(), "description": text()})
	}
	configs := map[string]object{
		"http_request":     probe(request(), object{"follow_redirects": false}),
		"http_journey":     probe(object{"steps": []any{request(), d.with(request(), object{"id": text(), "extract": free(), "assertions": free()})}}, nil),
		"tcp_connect":      probe(object{"host": d.text(), "port": pick[any](d, 22, "22", "{{target.port}}")}, nil),
		"tls_handshake":    probe(object{"host": "{{target.ip}}"}, object{"port": number(), "sni": text(), "min_days_remaining": pick[any](d, 1.5, "7")}),
		"dns_lookup":       probe(object{pick(d, "host", "hostname"): "example.com"}, object{"record_type": pick(d, "a", "SRV"), "nameserver": text()}),
		"srql_query":       pick(d, object{"query": "in:devices " + d.text()}, object{"query": "in:logs\n", "limit": 100, "result_mode": "rows"}),
		"platform_posture": d.with(object{"evaluator": "storage.hold_pin_pressure"}, object{"params": d.document(2), "max_report_age_hours": number()}),
		"vantage_point":    d.with(object{"agent_id": "edge-1"}, object{"max_age_seconds": number(), "expected": text()}),
		"device_metadata":  d.with(object{"path": d.text()}, object{"max_age_seconds": number()}),
		"extract_field":    d.with(object{"pattern": pick(d, ` (\d+) `, "a")}, object{"default": free(), "cast": text(), "group": number()}),
		"threshold_assert": d.with(object{"crit": condition()}, object{"warn": condition(), "field": text(), "pass_verdict": text()}),
		"decision_table": {
			"inputs": []any{d.with(object{"key": "seen"}, object{"source_node_id": "gone", "max_age_seconds": 60, "field": text()})},
			"rules":  []any{rule(object{"seen": free(), "undeclared": pick(d, nil, free())}), rule(pick(d, object{}, object{"seen": "*"}))},
		},
		"alert_output": d.with(object{}, object{"verdict_map": d.with(object{}, object{"down": text()}), "summary_template": text()}),
	}
	var nodes, edges []any
	for _, kind := range slices.Sorted(maps.Keys(configs)) {
		node := d.with(object{"id": kind, "kind": kind, "config": configs[kind]}, object{"label": text()})
		if len(configs[kind]) == 0 && pick(d, true, false) {
			delete(node, "config")
		}
		nodes = append(nodes, node)
	}
	for i, e := range [][4]string{
		{"http_request", "signal", "extract_field", "in"}, {"extract_field", pick(d, "value", "out"), "threshold_assert", "in"},
		{"threshold_assert", "verdict", "decision_table", pick(d, "in", "seen", "in:seen")}, {"decision_table", "verdict", "alert_output", "in"},
	}[d.IntN(2):] {
		edges = append(edges, d.with(object{"id": fmt.Sprint("e", i), "source": e[0], "target": e[2]}, object{"source_handle": e[1], "target_handle": e[3]}))
	}
	return d.with(object{
		"slug": slug, "name": name, "nodes": nodes, "edges": edges,
		"credential_slots": []any{d.with(object{"slot": "api"}, object{"kind": "basic_auth", "label": text()}), object{"slot": "old", "required": false}},
		"inputs": []any{
			d.with(object{"key": "limit", "type": "number"}, object{"default": 2.5, "min": 0.1, "max": 99.9, "label": text()}),
			d.with(object{"key": "word", "type": "string"}, object{"default": text()}),
		},
	}, object{
		"description": d.text(), "state": pick(d, "draft", "enabled", "disabled"), "schedule": object{"jitter_seconds": 0},
		"parameter_overrides": object{"limit": 7, "word": text()},
		"alert_policy":        d.with(object{"open_on_statuses": pick(d, []string{}, []string{"unknown", "down", "down"})}, object{"priority": 0, "window_seconds": 90}),
		"ui_layout":           d.with(object{}, object{"nodes": object{"gone": d.with(object{"x": 103.7, "y": -3}, object{"width": 10})}, "viewport": d.document(1)}),
		"target_binding": d.with(pick(d, object{"mode": "singleton"}, object{"mode": "srql_devices", "scope_query": "in:devices"},
			object{"mode": "service_targets", "selector_query": "in:services"}, object{"mode": "service_targets", "target_ids": []string{"b", "a", "a"}}),
			object{"url": text(), "port": number(), "metadata": d.document(1)}),
	})
}

// sendCheck writes through the API, so that the server's validator vouches for the document.
func sendCheck(t *testing.T, server *emulator.Server, method, path string, document object) {
	t.Helper()
	request, err := http.NewRequestWithContext(t.Context(), method, server.URL+families.DeclarativeCheck.Path+path, strings.NewReader(family.Document(document)))
	if err != nil {
		t.Fatal(err)
	}
	request.Header.Set("Authorization", "Bearer "+server.APIToken)
	response, err := server.Client().Do(request)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = response.Body.Close() }()
	if answer, _ := io.ReadAll(response.Body); response.StatusCode >= http.StatusMultipleChoices {
		t.Fatalf("the server refuses the check: %s", answer)
	}
}

// meaning flattens a document to its leaves, without what no configuration can say: a null in place of a missing key,
// empty text in place of none, and padding outside bodies, patterns and free-form values.
func meaning(leaves map[string]string, path string, value any) {
	last := path[strings.LastIndex(path, "/")+1:]
	exact := slices.Contains(strings.Fields("body pattern expression value default extract assertions params metadata viewport match parameter_overrides port timeout_ms group"), last)
	switch v := value.(type) {
	case nil:
	case map[string]any:
		if last == "match" {
			maps.DeleteFunc(v, func(_ string, entry any) bool { return entry == nil })
		}
		for key, member := range v {
			if !exact {
				meaning(leaves, path+"/"+key, member)
			}
		}
	case []any:
		leaves[path+"/#"] = fmt.Sprint(len(v))
		for i, item := range v {
			if !exact {
				meaning(leaves, fmt.Sprint(path, "/", i), item)
			}
		}
	case string:
		if text := strings.TrimSpace(strings.ReplaceAll(v, "\r\n", "\n")); text != "" {
			leaves[path] = family.ComposedJSON(family.Document(regexp.MustCompile(`\r+\n`).ReplaceAllString(text, "\n")))
		}
	default:
		exact = true
	}
	if exact && value != nil {
		leaves[path] = family.ComposedJSON(family.Document(value))
	}
}

func documentOf(server *emulator.Server, slug string) map[string]string {
	check, _ := server.Object(emulator.Checks, slug)
	for _, field := range []string{"id", "inserted_at", "updated_at", "template_fingerprint"} {
		delete(check, field)
	}
	check["credential_bindings"] = slices.DeleteFunc(check["credential_bindings"].([]any), func(item any) bool {
		binding := item.(map[string]any)
		maps.DeleteFunc(binding, func(key string, _ any) bool { return key == "id" || strings.HasSuffix(key, "_at") })
		return !strings.Contains(family.Document(check["credential_slots"]), fmt.Sprintf(`"slot":%q`, binding["slot"]))
	})
	leaves := map[string]string{}
	meaning(leaves, slug, map[string]any(check))
	return leaves
}

// filledWhenLeftOut are the keys in which the server keeps a null, and puts a default where there is nothing.
var filledWhenLeftOut = regexp.MustCompile(`/alert_policy/|_handle$`)

// exportAndCopy adopts a server's checks, and applies the same files to a server that has the credentials and no check.
func exportAndCopy(t *testing.T, server, empty *emulator.Server, objects int) (exported string) {
	t.Helper()
	server.ResetRequests()
	adopted := exportAndAdopt(t, server, objects)
	exported = adopted.Read("declarative_checks.tf")
	w := clitest.NewWorkspace(t, empty)
	for _, file := range []string{"network_credential_secrets.tf", "network_credential_rules.tf"} {
		w.Write(file, adopted.Read(file))
	}
	w.Configure(regexp.MustCompile(`(?m)^import \{\n.*\n.*\n\}\n`).ReplaceAllString(exported, ""))
	w.Apply().Succeeds()
	for _, check := range server.Objects(emulator.Checks) {
		if check["managed"] == true {
			continue
		}
		want, got := documentOf(server, check.Text("slug")), documentOf(empty, check.Text("slug"))
		for path := range got {
			if _, known := want[path]; !known && !filledWhenLeftOut.MatchString(path) {
				t.Errorf("the copy adds %s = %s", path, got[path])
			}
		}
		for path := range want {
			if !family.SameJSON(got[path], want[path]) {
				t.Errorf("%s is %s in the copy, want %s", path, got[path], want[path])
			}
		}
	}
	return exported
}

// serversForCopying share a secret and a rule. Their checks hold nulls where the contract has none.
func serversForCopying(t *testing.T) (server, empty *emulator.Server, fleet clitest.Fleet) {
	server, empty = clitest.Server(t, emulator.Options{SkipContractCheck: true}), clitest.Server(t, emulator.Options{SkipContractCheck: true})
	fleet = clitest.NewFleet(server, 2)
	server.SeedChecks()
	empty.Restore(server.Snapshot())
	return server, empty, fleet
}

func TestAnyCheckExportsAndCopies(t *testing.T) {
	t.Parallel()
	const checks = 6
	d := dice{rand.New(rand.NewPCG(*checkSeed, 0))}
	server, empty, fleet := serversForCopying(t)
	for i := range checks {
		slug := fmt.Sprint("check-", i)
		check := d.check(slug, fmt.Sprint(d.text(), i))
		bindings := []any{object{"slot": "old", "credential_rule_id": fleet[1].ID}, object{"slot": "api", "credential_secret_id": fleet[0].ID}}
		check["credential_bindings"] = bindings[:2-i%3]
		sendCheck(t, server, http.MethodPost, "", check)
		if i%2 == 1 {
			sendCheck(t, server, http.MethodPut, "/"+slug, object{"credential_slots": check["credential_slots"].([]any)[:1]})
		}
	}
	exported := exportAndCopy(t, server, empty, checks+len(fleet))
	for text, wanted := range map[string]bool{
		"serviceradar_network_credential_secret.object_0.id": true, "serviceradar_network_credential_rule.object_0.id": true,
		emulator.PackCheck: false, "ignore_changes": false, `target_handle = "in"`: false,
	} {
		if strings.Contains(exported, text) != wanted {
			t.Errorf("the export has %s: %t", text, !wanted)
		}
	}
}

var checkSeed = flag.Uint64("check-seed", 1, "the seed of the checks that are exported")

// Release 0.3.0 stored no row for a body that was cut.
func TestAReleasedGraphIsExportedAsItsShorthand(t *testing.T) {
	t.Parallel()
	w := newLiveWorkspace(t)
	released.Open(t, "0.3.0", w.Workspace, w.server)
	exported := clitest.NewWorkspace(t, w.server)
	exported.Exec(clitest.Binary(), "export", "-out", exported.Dir).Succeeds()
	if file := exported.Read("declarative_checks.tf"); !strings.Contains(file, "expected_json") || strings.Contains(file, "wrong content") {
		t.Errorf("the check that expects content is not written as http:\n%s", file)
	}
}
