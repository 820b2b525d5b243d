package hooks

import "testing"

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

// CheckFindings is for the same tests.
type CheckFindings = checkFindings
