package family_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
)

func textMember(name string, mode family.Mode, limits family.Limits) family.Attribute {
	return family.Attribute{Name: name, Field: name, Type: types.StringType, Mode: mode, Limits: limits}
}

func objectOf(name string, mode family.Mode, members ...family.Attribute) family.Attribute {
	memberTypes := map[string]attr.Type{}
	for _, member := range members {
		memberTypes[member.Name] = member.Type
	}
	return family.Attribute{Name: name, Field: name, Mode: mode, Type: types.ObjectType{AttrTypes: memberTypes}, Fields: members}
}

func collectionOf(name string, kind attr.TypeWithElementType, element family.Attribute) family.Attribute {
	return family.Attribute{Name: name, Field: name, Mode: family.Cleared, Type: kind.WithElementType(element.Type), Element: &element}
}

func variantOf(name, content string, members ...family.Attribute) family.Attribute {
	a := objectOf(name, family.Cleared, members...)
	a.Variant, a.Content = true, content
	return a
}

// The attributes that the tests of the tree share.
var (
	plain  = family.Limits{}
	scalar = textMember("value", family.Cleared, family.Limits{Accepts: []string{"boolean", "number", "string"}})
	edge   = objectOf("edge", family.Required,
		textMember("to", family.Required, plain), textMember("handle", family.LeftAlone, plain), textMember("made", family.Computed, plain))
	edges    = collectionOf("edges", types.ListType{}, edge)
	named    = collectionOf("named", types.MapType{}, edge)
	tags     = collectionOf("tags", types.SetType{}, textMember("", family.Required, family.Limits{LowerCase: true}))
	rules    = collectionOf("rules", types.ListType{}, textMember("", family.Required, family.Limits{Format: family.FormatJSONObject}))
	schedule = objectOf("schedule", family.Required, textMember("note", family.Cleared, plain), family.Attribute{
		Name: "every", Field: "every_seconds", Type: types.Int64Type, Mode: family.Defaulted,
		Default: types.Int64Value(60), ServerDefault: types.Int64Value(300),
	})
	node = func() family.Attribute {
		a := objectOf("node", family.Required, textMember("id", family.Required, plain),
			variantOf("http", "config", textMember("body", family.Cleared, family.Limits{Verbatim: true}), scalar, tags),
			variantOf("wait", "", textMember("until", family.Cleared, plain), scalar),
			variantOf("out", "config"))
		a.Tag = "kind"
		return a
	}()
	nodes = collectionOf("nodes", types.ListType{}, node)
)

// valueOf reads a value as Terraform holds it, without the codec. The text "?" is unknown, and "" is no value at all.
func valueOf(t *testing.T, a *family.Attribute, document string) attr.Value {
	t.Helper()
	if document == "" {
		return nil
	}
	raw, err := tftypes.ValueFromJSONWithOpts([]byte(document), a.Type.TerraformType(t.Context()), tftypes.ValueFromJSONOpts{})
	if err == nil {
		raw, err = tftypes.Transform(raw, func(_ *tftypes.AttributePath, v tftypes.Value) (tftypes.Value, error) {
			if v.Equal(tftypes.NewValue(tftypes.String, "?")) {
				return tftypes.NewValue(tftypes.String, tftypes.UnknownValue), nil
			}
			return v, nil
		})
	}
	if err != nil {
		t.Fatalf("%s: %v", document, err)
	}
	value, err := a.Type.ValueFromTerraform(t.Context(), raw)
	if err != nil {
		t.Fatalf("%s: %v", document, err)
	}
	return value
}

// treeCase holds an attribute, and the inputs of one of its methods followed by the result.
type treeCase struct {
	attribute *family.Attribute
	values    []string
}

func on(a *family.Attribute, values ...string) treeCase { return treeCase{a, values} }

func check(t *testing.T, method func(*family.Attribute, []attr.Value) attr.Value, cases ...treeCase) {
	t.Helper()
	for _, c := range cases {
		var values []attr.Value
		for _, document := range c.values {
			values = append(values, valueOf(t, c.attribute, document))
		}
		if got, want := method(c.attribute, values), values[len(values)-1]; !got.Equal(want) {
			t.Errorf("%s:\n got %v\nwant %v", strings.Join(c.values[:len(values)-1], " and "), got, want)
		}
	}
}

func decode(t *testing.T, a *family.Attribute, document string) attr.Value {
	t.Helper()
	value, err := a.Decode(json.RawMessage(document))
	if err != nil {
		t.Fatalf("%s: %v", document, err)
	}
	return value
}
