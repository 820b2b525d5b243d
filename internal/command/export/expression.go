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

// comment adds a comment line. It must not be given the server's text, which could end the line.
func comment(body *hclwrite.Body, line string) {
	body.AppendUnstructuredTokens(hclwrite.Tokens{{Type: hclsyntax.TokenComment, Bytes: []byte("# " + line + "\n")}})
}

// collection is a list or a set.
type collection interface{ Elements() []attr.Value }

// expression writes a value that holds no object.
func expression(a *family.Attribute, value attr.Value) hclwrite.Tokens {
	text, isText := value.(types.String)
	mayBeJSON := isText && (a.IsJSON() || a.IsOpen())
	if !mayBeJSON {
		return tokens(ctyOf(value))
	}
	var decoded ctyjson.SimpleJSONValue
	if err := json.Unmarshal([]byte(text.ValueString()), &decoded); err != nil {
		return tokens(ctyOf(value))
	}
	if a.IsJSON() {
		return hclwrite.TokensForFunctionCall("jsonencode", tokens(decoded.Value))
	}
	// Terraform turns a bare number or boolean into text, and so does jsonencode. It must be the text that state holds.
	encoded, err := decoded.MarshalJSON()
	switch {
	case err != nil || decoded.IsNull() || string(encoded) != text.ValueString():
		return tokens(ctyOf(value))
	case decoded.Type() == cty.Number || decoded.Type() == cty.Bool:
		return tokens(decoded.Value)
	}
	return hclwrite.TokensForFunctionCall("jsonencode", tokens(decoded.Value))
}

// tuple is hclwrite.TokensForTuple, or the same with each element on lines of its own.
func tuple(elements []hclwrite.Tokens, tall bool) hclwrite.Tokens {
	if !tall || len(elements) == 0 {
		return hclwrite.TokensForTuple(elements)
	}
	token := func(kind hclsyntax.TokenType, text string) *hclwrite.Token {
		return &hclwrite.Token{Type: kind, Bytes: []byte(text)}
	}
	written := hclwrite.Tokens{token(hclsyntax.TokenOBrack, "["), token(hclsyntax.TokenNewline, "\n")}
	for _, element := range elements {
		written = append(written, element...)
		written = append(written, token(hclsyntax.TokenComma, ","), token(hclsyntax.TokenNewline, "\n"))
	}
	return append(written, token(hclsyntax.TokenCBrack, "]"))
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
	case collection:
		var elements []cty.Value
		for _, element := range v.Elements() {
			elements = append(elements, ctyOf(element))
		}
		return cty.TupleVal(elements)
	case types.Map:
		entries := map[string]cty.Value{}
		for key, entry := range v.Elements() {
			entries[key] = ctyOf(entry)
		}
		return cty.ObjectVal(entries)
	}
	return cty.NullVal(cty.DynamicPseudoType)
}

// tokens is hclwrite.TokensForValue, except that it quotes every object key that would not read back bare.
func tokens(value cty.Value) hclwrite.Tokens {
	if value.IsNull() {
		return hclwrite.TokensForValue(value)
	}
	switch t := value.Type(); {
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
			members = append(members, hclwrite.ObjectAttrTokens{Name: keyTokens(key), Value: tokens(values[key])})
		}
		return hclwrite.TokensForObject(members)
	}
	return hclwrite.TokensForValue(value)
}

func keyTokens(key string) hclwrite.Tokens {
	// A bare `for` would open a for expression, and a byte order mark passes for part of an identifier.
	if hclsyntax.ValidIdentifier(key) && key != "for" && !strings.HasPrefix(key, "\ufeff") {
		return hclwrite.TokensForIdentifier(key)
	}
	return hclwrite.TokensForValue(cty.StringVal(key))
}
