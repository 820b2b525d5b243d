package family_test

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"math/big"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
)

var exact = textMember("exact", family.Cleared, family.Limits{Accepts: []string{"array", "boolean", "number", "string"}, Verbatim: true})

func TestCodecIsExactBothWays(t *testing.T) {
	untyped := textMember("any", family.Cleared, family.Limits{Accepts: []string{"array", "boolean", "number", "object", "string"}})
	for _, c := range []struct {
		attribute   *family.Attribute
		value, wire string
	}{
		{&node, `{"id":"a","http":{"body":""}}`, `{"config":{"body":""},"id":"a","kind":"http"}`},
		{&node, `{"id":"a","wait":{"until":"noon"}}`, `{"id":"a","kind":"wait","until":"noon"}`},
		{&node, `{"out":{}}`, `{"config":{},"kind":"out"}`},
		{&rules, `["{\"a\":null,\"b\":9007199254740993.10}"]`, `[{"a":null,"b":9007199254740993.10}]`},
		{&schedule, `{"every":9007199254740993}`, `{"every_seconds":9007199254740993}`},
		{&scalar, `"7.50"`, `7.50`}, {&scalar, `"false"`, `false`}, {&scalar, `"007"`, `"007"`}, {&scalar, `"null"`, `"null"`},
		{&scalar, `"\"7\""`, `"7"`}, {&scalar, `"\"\""`, `""`}, {&scalar, `"\" a\""`, `" a"`}, {&scalar, `"[1]"`, `"[1]"`},
		{&exact, `""`, `""`}, {&exact, `" 200 "`, `" 200 "`}, {&exact, `"1.10"`, `"1.10"`}, {&exact, `"1e3"`, `"1e3"`}, {&exact, `"1.1"`, `1.1`},
		{&exact, `"\"1.1\""`, `"1.1"`}, {&exact, `"9007199254740993"`, `9007199254740993`},
		{&untyped, `"[1]"`, `[1]`}, {&untyped, `"\"[1]\""`, `"[1]"`},
	} {
		value := valueOf(t, c.attribute, c.value)
		if got := string(c.attribute.Encode(value)); got != c.wire {
			t.Errorf("%s is sent as %s, want %s", c.value, got, c.wire)
		}
		if got := decode(t, c.attribute, c.wire); !got.Equal(value) {
			t.Errorf("%s reads as %v, want %s", c.wire, got, c.value)
		}
	}
	if got := string(edge.Encode(valueOf(t, &edge, `{"to":"a","handle":"?","made":"today"}`))); got != `{"to":"a"}` {
		t.Errorf("unknown and computed members are sent: %s", got)
	}
}

func TestDecodeForgivesOnlyNestedMembers(t *testing.T) {
	for _, c := range []struct {
		attribute  *family.Attribute
		wire, want string
	}{
		{&schedule, `{}`, `{"every":300}`},
		{&schedule, `{"every_seconds":null,"newer":1}`, `{"every":300}`},
		{&schedule, `{"every_seconds":"5m","note":true}`, `{"every":300}`},
		{&schedule, `{"every_seconds":"5","note":7.50}`, `{"every":300,"note":"7.50"}`},
		{&nodes, `[{"id":"a","kind":"newer"},{"kind":"out"},7]`, `[{"id":"a"},{"out":{}},null]`},
		{&tags, `["b","a","b"]`, `["a","b"]`},
	} {
		if got := decode(t, c.attribute, c.wire); !got.Equal(valueOf(t, c.attribute, c.want)) {
			t.Errorf("%s reads as %v, want %s", c.wire, got, c.want)
		}
	}
	for a, wire := range map[*family.Attribute]string{&schedule: `[]`, &nodes: `{}`, &tags: `[7]`, &scalar: `{}`, schedule.Member("every"): `1.5`} {
		if got, err := a.Decode(json.RawMessage(wire)); err == nil {
			t.Errorf("%s takes %s as %v", a.Name, wire, got)
		}
	}
}

func TestWhatTheTreeCannotHoldIsNamed(t *testing.T) {
	id := family.Attribute{Name: family.ID, Type: types.StringType, Mode: family.Computed}
	f := &family.Family{Name: "probe", Attributes: []family.Attribute{id, nodes, named, exact}}
	r, err := f.Decode([]byte(`{"newer":1,"exact":5.0,"named":{"a":{"to":[],"made":{},"handle":2}},"nodes":[
		{"kind":"newer"},7,{"kind":"out","config":7},{"kind":"wait","until":1,"more":1,"none":null},{"kind":"http","config":{"tags":[{}],"retries":3}}]}`))
	want := []string{`named["a"].to`, "nodes[0].kind", "nodes[1]", "nodes[2].out", "nodes[3].more", "nodes[4].http.retries", "nodes[4].http.tags"}
	if err != nil || !slices.Equal(r.UnmappedPaths(), want) || r.Text("exact") != "5" {
		t.Errorf("got %q, %s and %v, want %q", r.UnmappedPaths(), r["exact"], err, want)
	}
}

func TestOpenValuesHaveTheLimitsOfTheirType(t *testing.T) {
	port := family.Limits{Accepts: []string{"integer", "string"}, Maximum: new(65535.0), MinLength: 2}
	for text, valid := range map[string]bool{"443": true, "7": true, "true": true, `"70000"`: true, "70000": false, "1.5": false, `"7"`: false} {
		if problem := port.TextProblem(text); (problem == "") != valid {
			t.Errorf("%s: got %q", text, problem)
		}
	}
	if (family.Limits{Accepts: []string{"boolean", "number"}}).TextProblem("seven") == "" {
		t.Error("text passes where only a number or a boolean can stand")
	}
}

func TestAnswersAndBodies(t *testing.T) {
	id, slug := family.Attribute{Name: family.ID, Type: types.StringType, Mode: family.Computed}, textMember("slug", family.Required, plain)
	note := textMember("note", family.Cleared, plain)
	note.Nullable = true
	f := &family.Family{Name: "probe", Key: "slug", Attributes: []family.Attribute{id, slug, note, tags}, Envelope: family.Envelope{InData: true, Rows: "data"}}
	if r, err := f.Decode([]byte(`{"data":{"slug":"a"}}`)); err != nil || r.Text(family.ID) != "a" || f.KeyOf(r) != "a" {
		t.Errorf("got %v, %v", r, err)
	}
	for body, valid := range map[string]bool{`{"data":[]}`: true, `{}`: false, `{"data":null}`: false, `[]`: false, `{"data":[{"slug":7}]}`: false} {
		if _, err := f.DecodePage([]byte(body)); (err == nil) != valid {
			t.Errorf("%s: got %v", body, err)
		}
	}
	singleton := &family.Family{Name: "settings", Attributes: f.Attributes}
	if r, err := singleton.Decode([]byte(`{"note":null}`)); err != nil || r.Text(family.ID) != "settings" {
		t.Errorf("got %v, %v", r, err)
	}
	if _, err := singleton.Decode([]byte(`{"status":"ok"}`)); err == nil {
		t.Error("a proxy's JSON passes for a singleton")
	}

	body := family.Body{Names: []string{"note", "slug", "tags"}, InData: true, ResourceType: "probe", WithID: true}
	sent, _ := io.ReadAll(body.Encode(f.Attributes, family.Call{ID: "a", Values: family.Record{"note": note.Null(), "tags": tags.Null()}}))
	if want := `{"data":{"attributes":{"note":null,"tags":[]},"id":"a","type":"probe"}}`; string(sent) != want {
		t.Errorf("got %s, want %s", sent, want)
	}
}

var spellings = []string{"", " ", "a", "A ", "\ufeffb\r\n", "a\r\r\nb", "7", " 7.0", "1.10", "0.1", "-0", "1e3", "[1]\n", `"7"`, `" a"`, "true", "null", "[1]", `"`, "<é>", "e\u0301", "\ufeff \ufeffa"}

// randomValue makes a value that a plan could hold.
func randomValue(random *rand.Rand, a *family.Attribute) attr.Value {
	switch kind := a.Type.(type) {
	case types.ObjectType:
		members, chosen := family.Record{}, len(a.Fields)-1-random.IntN(3)
		for i := range a.Fields {
			if member := &a.Fields[i]; member.Variant && i == chosen || !member.Variant && (member.Mode != family.Cleared || random.IntN(3) > 0) {
				members[member.Name] = randomValue(random, member)
			}
		}
		return a.Object(members)
	case types.ListType:
		return types.ListValueMust(kind.ElemType, []attr.Value{randomValue(random, a.Element), randomValue(random, a.Element)}[random.IntN(3):])
	case types.SetType:
		return types.SetValueMust(kind.ElemType, []attr.Value{randomValue(random, a.Element), types.StringValue("Z")})
	case types.MapType:
		return types.MapValueMust(kind.ElemType, map[string]attr.Value{spellings[random.IntN(len(spellings))]: randomValue(random, a.Element)})
	}
	if a.Type.Equal(types.Float64Type) {
		// Terraform parses a number to 512 bits.
		number, _, _ := big.ParseFloat(fmt.Sprintf("%d.%d", random.IntN(200)-100, random.IntN(1000)), 10, 512, big.ToNearestEven)
		value, _ := a.Type.ValueFromTerraform(context.Background(), tftypes.NewValue(tftypes.Number, number))
		return value
	}
	if a.Type.Equal(types.Int64Type) {
		return types.Int64Value(random.Int64())
	}
	return types.StringValue(spellings[random.IntN(len(spellings))])
}

func TestAnyValueSettlesAfterARoundTrip(t *testing.T) {
	root := objectOf("root", family.Required, edges, named, schedule, nodes, exact,
		collectionOf("weights", types.ListType{}, family.Attribute{Type: types.Float64Type, Mode: family.Required}))
	random := rand.New(rand.NewPCG(1, 2))
	for range 500 {
		value := randomValue(random, &root)
		canonical := root.Canonical(value)
		held := decode(t, &root, string(root.Encode(canonical)))
		switch refreshed := root.Refreshed(value, held); {
		case !root.Canonical(canonical).Equal(canonical):
			t.Fatalf("the canonical form of %v is not stable", value)
		case !root.Same(value, held) || !root.Satisfies(value, held):
			t.Fatalf("%v came back as %v", value, held)
		case !root.Same(refreshed, held) || !root.Refreshed(refreshed, held).Equal(refreshed):
			t.Fatalf("%v is refreshed to %v", value, refreshed)
		}
	}
}
