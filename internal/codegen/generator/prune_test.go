package generator_test

import (
	"go/parser"
	"go/token"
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

func TestPruneKeepsOnlyWhatIsReached(t *testing.T) {
	t.Parallel()
	const kept = `package api

const (
	StatusBad Status = "bad"
	StatusOk  Status = "ok"
)

type Status string

type Client struct{}

// Answer is named by a method that is called.
type Answer struct{ User Member }

type Member struct{}

func (Answer) MarshalJSON() ([]byte, error) { return nil, nil }

func newGetRequestWithBody() {}

func newGetRequest() { newGetRequestWithBody() }

// Get is called.
func (*Client) Get(Answer) { newGetRequest() }
`
	const unreached = `
type ClientInterface interface{ Put() }

// Put is not called.
func (*Client) Put(User) { newPutRequest() }

func newPutRequest() {}

// User shares its name with a field, and with a type of another package.
type User struct{ Role Role }

func (User) MarshalJSON() ([]byte, error) { return nil, nil }

type Role string

const RoleAdmin Role = "admin"
`
	const caller = "package p\n\nfunc f(c *api.Client, u views.User) { c.Get(g(api.StatusOk)) }\n"
	file, err := parser.ParseFile(token.NewFileSet(), "caller.go", caller, 0)
	if err != nil {
		t.Fatal(err)
	}
	uses := generator.NewUses()
	uses.AddFile(file)
	pruned, err := generator.PruneClient("a.go", []byte(kept+unreached), uses)
	if err != nil || string(pruned) != kept {
		t.Errorf("got %v and\n%s", err, pruned)
	}
}
