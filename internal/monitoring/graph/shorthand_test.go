package graph_test

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/codec"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/findings"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring/graph"

	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/views"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/records"
)

// plannedFor returns what one shorthand, which is given as JSON, stands for.
func plannedFor(t *testing.T, name, arguments string) family.Record {
	t.Helper()
	written, err := records.FromJSON(arguments)
	if err != nil {
		t.Fatal(err)
	}
	shorthand := views.DeclarativeCheckOf(nil).Attribute().Member(name)
	values := family.Record{name: records.Parse(shorthand, written)}
	return codec.WriteCheck(values, codec.Check(values))
}

// Each row is a situation, its status, and a part of its summary.
func TestEachShorthandInEverySituation(t *testing.T) {
	const url, good = `"url":"https://shop.example.com:8443/secret?q=secret"`, `"body":"{\"status\":\"OK\",\"n\":3,\"a b\":[\"(x)\"]}","headers":{"x-version":"1.10"}`
	with := func(rows [][3]string, more ...[3]string) [][3]string { return slices.Concat(rows, more) }
	failures := [][3]string{{`"failure":"refused"`, "down", "no answer"}, {`"failure":"timeout"`, "down", "no answer"}}
	web := with(failures, [][3]string{
		{`"status_code":500`, "down", "server error"}, {`"status_code":599,"latency_ms":900`, "down", "server error"},
		{`"status_code":404`, "down", "unexpected status"}, {`"days_remaining":-1`, "down", "certificate"},
	}...)
	for shorthand, rows := range map[[2]string][][3]string{
		{"http", url}: with(web, [3]string{`"status_code":204`, "healthy", "as expected"}, [3]string{`"status_code":302`, "down", "unexpected status"}),
		{"http", url + `,"expected_statuses":[302,503]`}: with(web, [3]string{`"status_code":503`, "healthy", ""}, [3]string{`"status_code":200`, "down", "unexpected status"}),
		{"http", url + `,"warn_latency_ms":200,"crit_latency_ms":600`}: with(web,
			[3]string{`"latency_ms":200`, "healthy", ""}, [3]string{`"latency_ms":201`, "degraded", "200 ms"}, [3]string{`"latency_ms":601`, "down", "600 ms"}),
		{"http", url + `,"warn_latency_ms":200,"expected_body":"(x)\n","expected_json":{"$.status":"ok","$.n":3,"$['a b'][0]":"(x)"},"expected_headers":{"X-Version":"1.10"}`}: with(web, [][3]string{
			{good, "healthy", ""}, {good + `,"latency_ms":300`, "degraded", "200 ms"}, {good + `,"status_code":500`, "down", "server error"},
			{strings.Replace(good, "OK", "failed", 1) + `,"latency_ms":300`, "down", "wrong content"}, {strings.Replace(good, "1.10", "1.1", 1), "down", "wrong content"},
			{strings.Replace(good, "3", "30", 1), "down", "wrong content"}, {strings.Replace(good, "{", "{"+strings.Repeat(" ", 1024), 1), "down", "cut at the 1024 bytes"},
			{`"body":""`, "down", "wrong content"},
		}...),
		{"http", url + `,"expected_body":" up\r\n"`}: {{`"body":"is up"`, "healthy", ""}, {`"body":"backup failed"`, "down", ""}},
		{"http", url + `,"expected_body":"up","expected_headers":{"A":"b"}`}: {
			{`"body":"up` + strings.Repeat(".", 1500) + `"`, "healthy", "as expected"},
			{`"body":"` + strings.Repeat(".", 1500) + `up"`, "down", "cut at the 1024 bytes"},
			{`"body":"up` + strings.Repeat(".", 1500) + `","headers":{}`, "down", "wrong content."},
			{`"body":"` + strings.Repeat(".", 1024) + `"`, "down", "wrong content."},
		},
		{"http", url + `,"expected_body":"a.c"`}: with(web, [3]string{`"body":"a.c"`, "healthy", ""}, [3]string{`"body":"abc"`, "down", ""}, [3]string{`"body":"A.C"`, "down", ""}),
		{"http", url + `,"expected_json":{"$.a":"unknown","$.b":"","$.c":"[1,2]"}`}: {
			{`"body":"{\"a\":\"unknown\",\"b\":\"\",\"c\":[1,2]}"`, "healthy", ""}, {`"body":"{\"b\":\"\",\"c\":[1,2]}"`, "down", ""},
			{`"body":"{\"a\":\"unknown\",\"c\":[1,2]}"`, "down", ""}, {`"body":"{\"a\":\"unknown\",\"b\":\"\",\"c\":1}"`, "down", ""},
		},
		{"tls", `"host":"192.0.2.1","sni":"shop.example.com"`}: with(failures, [][3]string{
			{`"days_remaining":30`, "healthy", "valid"}, {`"days_remaining":29.99`, "degraded", "30 days"}, {`"days_remaining":6.99`, "down", "7 days"}, {`"days_remaining":-1`, "down", "expired"},
		}...),
		{"tcp", `"host":"shop.example.com","port":22`}:                       with(failures, [3]string{`"latency_ms":900`, "healthy", "accepts"}),
		{"tcp", `"host":"shop.example.com","port":22,"warn_latency_ms":200`}: with(failures, [3]string{``, "healthy", ""}, [3]string{`"latency_ms":900`, "degraded", "200 ms"}),
		{"dns", `"hostname":"shop.example.com","nameserver":"192.0.2.53"`}: with(failures, [][3]string{
			{``, "healthy", "resolves"}, {`"rcode":3`, "down", "does not resolve"}, {`"rcode":2`, "down", "does not resolve"}, {`"answers":[]`, "down", "does not resolve"},
		}...),
		{"dns", `"hostname":"shop.example.com","nameserver":"192.0.2.53","record_type":"aaaa","expected_answers":["2001:DB8::10","::1"]`}: with(failures, [][3]string{
			{`"answers":["2001:db8:0:0:0:0:0:10","0:0:0:0:0:0:0:1"]`, "healthy", ""}, {`"answers":["::1","2001:db8::10"]`, "healthy", ""}, {`"answers":["0:0:0:0:0:0:0:1"]`, "down", "wrong answers"}, {`"rcode":3`, "down", "does not resolve"},
		}...),
		{"dns", `"hostname":"shop.example.com","nameserver":"192.0.2.53","record_type":"NS","expected_answers":["a.example.com","B.example.com"]`}: {
			{`"answers":["a.example.com","B.example.com"]`, "healthy", ""}, {`"answers":["b.example.com","a.example.com"]`, "healthy", ""},
			{`"answers":["a.example.com","b.example.com","b.example.com"]`, "down", "wrong answers"},
		},
		{"dns", `"hostname":"shop.example.com","nameserver":"192.0.2.53","record_type":"MX","expected_answers":["MX.example.com."]`}: {
			{`"answers":["mx.example.com."]`, "healthy", ""}, {`"answers":["mx.example.com","b.example.com"]`, "down", "wrong answers"},
		},
	} {
		// The graph is read back from its nodes, so the search for an unseen outage runs too.
		check := codec.ParseCheck(plannedFor(t, shorthand[0], `{"agent_id":"edge-1",`+shorthand[1]+"}"))
		if found := append(findings.Refusals(check), findings.OfCheck(check)...); len(found) > 0 {
			t.Errorf("%s has %v", shorthand, found)
		}
		for _, row := range rows {
			var situation graph.Situation
			if err := json.Unmarshal([]byte("{"+row[0]+"}"), &situation.Conditions); err != nil {
				t.Fatal(err)
			}
			got, err := check.Evaluate(situation)
			if err != nil || string(got.Status) != row[1] || !strings.Contains(got.Summary, row[2]) || !strings.HasPrefix(got.Summary, "shop.example.com") || strings.Contains(got.Summary, "secret") {
				t.Errorf("%s with %s: got %+v, %v; want %s", shorthand, row[0], got, err, row[1:])
			}
		}
	}
}

func TestAHeartbeatIsDownOnAStaleResult(t *testing.T) {
	for arguments, minutes := range map[string]int64{`{"check":"1.10"}`: 15, `{"check":"1.10","max_age_seconds":61}`: 2} {
		check := codec.ParseCheck(plannedFor(t, "heartbeat", arguments))
		if found := append(findings.Refusals(check), findings.OfCheck(check)...); len(found) > 0 {
			t.Errorf("%s has %v", arguments, found)
		}
		if got := check.NearestShorthand().Heartbeat; got.Check.Value != "1.10" || got.Minutes() != minutes {
			t.Errorf("%s is recognised as %+v", arguments, got)
		}
		for rows, want := range map[float64]monitoring.Status{0: monitoring.Healthy, 1: monitoring.Down} {
			got, err := check.Evaluate(graph.Situation{Conditions: graph.Conditions{Rows: rows}})
			if err != nil || got.Status != want || !strings.Contains(got.Summary, "check 1.10 is "+string(want)) {
				t.Errorf("%s with %g rows: got %+v, %v", arguments, rows, got, err)
			}
		}
	}
}

func TestAnUnknownArgumentHidesTheGraph(t *testing.T) {
	check := views.DeclarativeCheckOf(nil).SetHTTP(views.NewHTTPShorthand().SetURL(types.StringUnknown()))
	if planned := views.DeclarativeCheckOf(codec.WriteCheck(check.Record(), codec.Check(check.Record()))); !planned.Nodes().IsUnknown() || !planned.Edges().IsUnknown() || planned.CredentialSlots().IsUnknown() {
		t.Errorf("with an unknown URL the plan is %v", planned.Record())
	}
}

func TestEdgeIDsAreUniqueAndShortEnough(t *testing.T) {
	text := func(value string) monitoring.Text { return monitoring.Derived(monitoring.Path{}, value) }
	short := &graph.Edge{Source: text("a"), Target: text("b")}
	if got := graph.EdgeIDs([]*graph.Edge{short, {ID: text("a-b")}, short}); !slices.Equal(got, []string{"a-b-2", "a-b", "a-b-3"}) {
		t.Errorf("got %v", got)
	}
	long := &graph.Edge{Source: text(strings.Repeat("x", 255)), Target: text("b")}
	if got := graph.EdgeIDs([]*graph.Edge{long, long}); got[0] == got[1] || len(got[1]) > 127 {
		t.Errorf("got %v", got)
	}
}
