package export

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
)

// comment takes the program's own words only: the server's text could end the line.
func comment(body *hclwrite.Body, line string) {
	body.AppendUnstructuredTokens(hclwrite.Tokens{{Type: hclsyntax.TokenComment, Bytes: []byte("# " + line + "\n")}})
}

func expression(a *family.Attribute, value attr.Value) hclwrite.Tokens {
	var decoded ctyjson.SimpleJSONValue
	if text, ok := value.(types.String); ok && a.IsJSON() && json.Unmarshal([]byte(text.ValueString()), &decoded) == nil {
		return hclwrite.TokensForFunctionCall("jsonencode", tokens(decoded.Value))
	}
	return tokens(ctyOf(value))
}

func ctyOf(value attr.Value) cty.Value {
	switch v := value.(type) {
	case types.String:
		return cty.StringVal(v.ValueString())
	case types.Int64:
		return cty.NumberIntVal(v.ValueInt64())
	case types.Float64:
		return cty.NumberFloatVal(v.ValueFloat64())
	case types.Bool:
		return cty.BoolVal(v.ValueBool())
	case interface{ Elements() []attr.Value }:
		var elements []cty.Value
		for _, element := range v.Elements() {
			elements = append(elements, ctyOf(element))
		}
		return cty.TupleVal(elements)
	}
	return cty.NullVal(cty.DynamicPseudoType)
}

// tokens is hclwrite.TokensForValue, but for the object keys that it leaves bare although they do not read back.
func tokens(value cty.Value) hclwrite.Tokens {
	switch t := value.Type(); {
	case value.IsNull():
	case t.IsTupleType():
		var elements []hclwrite.Tokens
		for _, element := range value.AsValueSlice() {
			elements = append(elements, tokens(element))
		}
		return hclwrite.TokensForTuple(elements)
	case t.IsObjectType():
		var members []hclwrite.ObjectAttrTokens
		values := value.AsValueMap()
		for _, key := range slices.Sorted(maps.Keys(values)) {
			name := hclwrite.TokensForValue(cty.StringVal(key))
			// A bare `for` would open a for expression, and a byte order mark passes for part of an identifier.
			if hclsyntax.ValidIdentifier(key) && key != "for" && !strings.HasPrefix(key, "\ufeff") {
				name = hclwrite.TokensForIdentifier(key)
			}
			members = append(members, hclwrite.ObjectAttrTokens{Name: name, Value: tokens(values[key])})
		}
		return hclwrite.TokensForObject(members)
	}
	return hclwrite.TokensForValue(value)
}
