package generator_test

import (
	"testing"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/codegen/generator"
)

func TestPruneKeepsOnlyTheSchema(t *testing.T) {
	t.Parallel()
	const kept = "// Code generated. DO NOT EDIT.\n\npackage p\n\nfunc AResourceSchema() {}\n"
	const nested = "\nvar _ fmt.Stringer = BType{}\n\ntype BType struct{}\n\n// String is a method.\nfunc (BType) String() string { return \"\" }\n\nfunc NewBValue() {}\n"
	pruned, err := generator.PruneSchema("a.go", []byte(replaced(t, kept, "package p\n", "package p\n\nimport \"fmt\"\n")+"\ntype AModel struct{}\n"+nested+nested))
	if err != nil || string(pruned) != kept {
		t.Errorf("got %v and\n%s", err, pruned)
	}
}

func TestPruneKeepsModelsAndWhatIsReached(t *testing.T) {
	t.Parallel()
	const kept = `package p

// Answer is a model that nothing names.
type Answer struct{}

func (Answer) MarshalJSON() ([]byte, error) { return nil, nil }

func newGetRequestWithBody() {}

func newGetRequest() { newGetRequestWithBody() }

// Get is called.
func (Client) Get() { newGetRequest() }
`
	const unreached = `
type ClientInterface interface{ Put() }

// Put is not called.
func (Client) Put() { newPutRequest() }

func newPutRequest() {}
`
	pruned, err := generator.PruneClient("a.go", []byte(kept+unreached), map[string]bool{"Get": true})
	if err != nil || string(pruned) != kept {
		t.Errorf("got %v and\n%s", err, pruned)
	}
}
