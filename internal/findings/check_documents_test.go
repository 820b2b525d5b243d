package findings_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/families"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/findings"
)

// document is a check in short: nodes as `id kind {config}`, edges as `a>b` or `a/handle>b/handle`, and other
// members as JSON.
type document struct {
	nodes []string
	edges string
	more  string
}

const (
	web     = `p http_request {"url":"https://example.com","agent_id":"a"}`
	port    = `p tcp_connect {"host":"example.com","port":22,"agent_id":"a"}`
	lookup  = `p dns_lookup {"hostname":"example.com","nameserver":"ns.example.com","agent_id":"a"}`
	query   = `p srql_query {"query":"in:devices"}`
	slow    = `t threshold_assert {"field":"latency_ms","fail_closed_field":"probe_failed","warn":{"op":">","value":200}}`
	rest    = `{"match":{},"status":"unknown","verdict":"unknown"}`
	decide  = `t decision_table {"inputs":[{"key":"p","source_node_id":"p","field":"status"}],"rules":[{"match":{"p":"down"},"status":"down","verdict":"down"},` + well + rest + `]}`
	well    = `{"match":{"p":"healthy"},"status":"healthy","verdict":"healthy"},`
	out     = `o alert_output {}`
	devices = `"target_binding":{"mode":"srql_devices","scope_query":"in:devices"}`
	inputX  = `"inputs":[{"key":"x","type":"integer","default":5,"min":1,"max":9}]`
	someID  = `"00000000-0000-4000-8000-000000000001"`
)

// chain is source -> judge -> output.
func chain(source, judge string, more ...string) document {
	return document{[]string{source, judge, out}, "p>t t>o", strings.Join(more, ",")}
}

// probe is a sound check but for the members of its probe's config.
func probe(kind, members string, more ...string) document {
	return chain("p "+kind+` {"agent_id":"a",`+members+`}`, decide, more...)
}

func get(members string, more ...string) document {
	return probe("http_request", `"url":"https://example.com",`+members, more...)
}

func limit(source, members string, more ...string) document {
	return chain(source, `t threshold_assert {`+members+`}`, more...)
}

func extracting(members string, more ...string) document {
	return document{[]string{web, `x extract_field {` + members + `}`, `t threshold_assert {"crit":{"op":">","value":1}}`, out}, "p>x x>t t>o", strings.Join(more, ",")}
}

func (d document) wired(edges string, nodes ...string) document {
	return document{slices.Concat(d.nodes, nodes), edges, d.more}
}

func (d document) record(t *testing.T) family.Record {
	t.Helper()
	var nodes, edges []string
	for _, node := range d.nodes {
		parts := strings.SplitN(node, " ", 3)
		nodes = append(nodes, fmt.Sprintf(`{"id":%q,"kind":%q,"config":%s}`, parts[0], parts[1], parts[2]))
	}
	for edge := range strings.FieldsSeq(d.edges) {
		from, to, _ := strings.Cut(edge, ">")
		source, sourceHandle, _ := strings.Cut(from, "/")
		target, targetHandle, _ := strings.Cut(to, "/")
		edges = append(edges, fmt.Sprintf(`{"source":%q,"source_handle":%q,"target":%q,"target_handle":%q}`, source, sourceHandle, target, targetHandle))
	}
	members := fmt.Sprintf(`"nodes":[%s],"edges":[%s],%s`, strings.Join(nodes, ","), strings.Join(edges, ","), d.more)
	raw := family.Members("{" + strings.TrimSuffix(members, ",") + "}")
	if len(raw) == 0 {
		t.Fatalf("not JSON: %s", members)
	}
	values := family.Record{}
	for name, member := range raw {
		value, err := families.DeclarativeCheck.Attribute(name).Decode(member)
		if err != nil {
			t.Fatal(err)
		}
		values[name] = value
	}
	return values
}

// row is a check and its findings, each as `level path: part of the summary`.
type row struct {
	check document
	want  string // findings are separated by "; "
}

func run(t *testing.T, find func(family.Record) []findings.Finding, rows []row) {
	t.Helper()
	for _, each := range rows {
		var got []string
		for _, f := range find(each.check.record(t)) {
			got = append(got, fmt.Sprintf("%s %s: %s", strings.ToUpper(string(f.Level[:1])), f.Path, f.Summary))
			if strings.Contains(f.Summary+f.Detail, "hunter2") {
				t.Errorf("%s repeats a secret", f.Path)
			}
		}
		want := strings.FieldsFunc(each.want, func(r rune) bool { return r == ';' })
		if !slices.EqualFunc(got, want, func(got, want string) bool {
			place, phrase, _ := strings.Cut(strings.TrimSpace(want), ": ")
			level, suffix, _ := strings.Cut(place, " ")
			return strings.HasPrefix(got, level) && strings.Contains(got, suffix+": ") && strings.Contains(got, phrase)
		}) {
			t.Errorf("%v\n got: %q\nwant: %q", each.check, got, want)
		}
	}
}
