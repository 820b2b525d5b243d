package hooks

import (
	"slices"
	"testing"
)

// AssignmentHook is for the tests that need an emulator, which cannot be in this package.
type AssignmentHook = assignmentHook

func TestParamsInsideArrays(t *testing.T) {
	item := paramSchema{Properties: map[string]paramSchema{"port": {Default: []byte("80")}, "n": {Type: []byte(`"integer"`)}}}
	schema := paramSchema{Properties: map[string]paramSchema{"targets": {Items: &item}}}
	const written, saved = `{"note":"","targets":[{"n":"5"}]}`, `{"targets":[{"n":5,"port":80}]}`
	if got := schema.completed(written); got != `{"note":"","targets":[{"n":5,"port":80}]}` {
		t.Errorf("sends %s", got)
	}
	if x, y := schema.declared(written), schema.declared(saved); x != y {
		t.Errorf("%s differs from %s", x, y)
	}
}

func TestUnknownKeysAtAnyDepth(t *testing.T) {
	tls := paramSchema{Properties: map[string]paramSchema{"verify_tls": {}, "sni": {}}}
	schema := paramSchema{Properties: map[string]paramSchema{"tls": tls, "targets": {Items: &tls}, "labels": {}}}
	var got []string
	schema.eachUnknownKey(`{"labels":{"any":1},"targets":[{"sni":"a"},{"sin":"b"},7],"tls":{"verify_tsl":true},"tsl":1}`, func(place, nearest string) {
		got = append(got, place+" "+nearest)
	})
	if want := []string{"targets[1].sin sni", "tls.verify_tsl verify_tls", "tsl tls"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
