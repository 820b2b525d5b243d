package plugin

import (
	"slices"
	"testing"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
)

func TestParamsInsideArrays(t *testing.T) {
	item := paramSchema{Properties: map[string]paramSchema{"port": {Default: []byte("80")}, "n": {Type: []byte(`"integer"`)}}}
	schema := paramSchema{Properties: map[string]paramSchema{"targets": {Items: &item}}}
	const written, saved = `{"note":"","targets":[{"n":"5"}]}`, `{"targets":[{"n":5,"port":80}]}`
	if got := family.Document(schema.completed(parseObject(written))); got != `{"note":"","targets":[{"n":5,"port":80}]}` {
		t.Errorf("sends %s", got)
	}
	if x, y := schema.normalized(parseObject(written)), schema.normalized(parseObject(saved)); x != y {
		t.Errorf("%s differs from %s", x, y)
	}
}

func TestUnknownKeysAtAnyDepth(t *testing.T) {
	tls := paramSchema{Properties: map[string]paramSchema{"verify_tls": {}, "sni": {}}}
	schema := paramSchema{Properties: map[string]paramSchema{"tls": tls, "targets": {Items: &tls}, "labels": {}}}
	var got []string
	schema.eachUnknownKey(parseObject(`{"labels":{"any":1},"targets":[{"sni":"a"},{"sin":"b"},7],"tls":{"verify_tsl":true},"tsl":1}`), func(place, hint string) {
		got = append(got, place+hint)
	})
	if want := []string{`targets[1].sin Did you mean "sni"?`, `tls.verify_tsl Did you mean "verify_tls"?`, `tsl Did you mean "tls"?`}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAnUpdateKeepsWhatNoPlanShows(t *testing.T) {
	host := paramSchema{Properties: map[string]paramSchema{"key": {SecretRef: true}}}
	schema := paramSchema{Properties: map[string]paramSchema{"hosts": {Items: &host}}}
	got := schema.withUnseenOf(
		parseObject(`{"a":{"b":{}},"a.b":{},"hosts":[{},{}],"n":12345678901234567890}`),
		parseObject(`{"a":{"b":{"blank":""}},"a.b":{},"hosts":[{"key":"first"},{"key":"second"}],"removed":""}`),
		parseObject(`{"hosts":[{}],"removed":""}`))
	if want := `{"a":{"b":{"blank":""}},"a.b":{},"hosts":[{"key":"first"},{}],"n":12345678901234567890}`; family.Document(got) != want {
		t.Errorf("sends %s, want %s", family.Document(got), want)
	}
}
