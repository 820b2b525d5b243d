package family_test

import (
	"slices"
	"testing"

	"github.com/hashicorp/terraform-plugin-framework/attr"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
)

func TestPathOf(t *testing.T) {
	f := family.Family{Attributes: []family.Attribute{edges, named, tags, schedule, nodes, textMember("status", family.Computed, plain)}}
	for field, want := range map[string]string{
		"edges": "edges", "edges[2].to": "edges[2].to", "edges.2.to": "edges[2].to", "/edges/2/to": "edges[2].to",
		"/data/attributes/edges/2": "edges[2]", "edges.first.to": "edges", "edges.2.made": "edges[2]", "tags.1": "tags",
		"/named/a~1b/to": `named["a/b"].to`, "schedule.every_seconds": "schedule.every", "nodes.0.id": "nodes[0].id",
		"nodes[0].config.body": "nodes[0].http.body", "nodes[0].until": "nodes[0].wait.until", "nodes[0].value": "nodes[0]",
		"nodes[0].kind": "nodes[0]", "status": "", "other": "", "": "", "/": "",
	} {
		if got, ok := f.PathOf(field); got.String() != want || ok != (want != "") {
			t.Errorf("%q: got %s, %v, want %s", field, got, ok, want)
		}
	}
}

func TestWalkVisitsWhatIsNotNull(t *testing.T) {
	var got []string
	nodes.View(valueOf(t, &nodes, `[{"id":"?","http":{"tags":["a"]}}]`)).Walk(func(v family.View) {
		got = append(got, v.ExactPath().String())
	})
	want := []string{"nodes", "nodes[0]", "nodes[0].id", "nodes[0].http", "nodes[0].http.tags", `nodes[0].http.tags[Value("a")]`}
	if !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestAUnionTakesOneVariant(t *testing.T) {
	known := func(document string) attr.Value { return valueOf(t, &node, document) }
	for _, c := range []struct {
		value attr.Value
		valid bool
	}{
		{known(`{"out":{}}`), true},
		{node.Object(family.Record{"http": node.Member("http").Unknown()}), true},
		{known(`{"id":"a"}`), false}, {known(`{"out":{},"wait":{}}`), false},
	} {
		if problem := node.Variants().Problem(family.RecordOf(c.value)); (problem == "") != c.valid {
			t.Errorf("%v: got %q", c.value, problem)
		}
	}
}
