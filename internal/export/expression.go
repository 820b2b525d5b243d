package export

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/google/uuid"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/convert"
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

func placeholderFor(a *family.Attribute) hclwrite.Tokens {
	switch {
	case a.Mode != family.Required:
		return hclwrite.TokensForIdentifier("null")
	case a.Example != nil:
		return expression(a, a.Example)
	}
	return tokens(cty.StringVal(uuid.Nil.String()))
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
	case convert.Collection:
		var elements []cty.Value
		for _, element := range v.Elements() {
			elements = append(elements, ctyOf(element))
		}
		return cty.TupleVal(elements)
	}
	return cty.NullVal(cty.DynamicPseudoType)
}

// tokens is hclwrite.TokensForValue, but for the two cases that this writes so that they read back as something else.
func tokens(value cty.Value) hclwrite.Tokens {
	switch t := value.Type(); {
	case value.IsNull():
	case t == cty.String:
		return textTokens(value.AsString())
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
			name := textTokens(key)
			// A bare `for` would open a for expression.
			if hclsyntax.ValidIdentifier(key) && key != "for" {
				name = hclwrite.TokensForIdentifier(key)
			}
			members = append(members, hclwrite.ObjectAttrTokens{Name: name, Value: tokens(values[key])})
		}
		return hclwrite.TokensForObject(members)
	}
	return hclwrite.TokensForValue(value)
}

// HCL's own escapes are ambiguous after a second $ or %, so the brace there is written as a code point.
var doubledIntroducer = strings.NewReplacer(`$$${`, `$$\u007b`, `%%%{`, `%%\u007b`)

func textTokens(text string) hclwrite.Tokens {
	quoted := hclwrite.TokensForValue(cty.StringVal(text))
	for _, token := range quoted {
		token.Bytes = []byte(doubledIntroducer.Replace(string(token.Bytes)))
	}
	return quoted
}
