package export

import (
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
)

// variable stands in for a password, which is never written to disk.
type variable struct {
	name, place string
	kind        cty.Type
}

// withoutCredentials writes a JSON document with a variable for each password, and a reference for each secret's ID.
func (w *resourceWriter) withoutCredentials(path hcl.Traversal, document string) hclwrite.Tokens {
	var decoded ctyjson.SimpleJSONValue
	if json.Unmarshal([]byte(family.ComposedJSON(document)), &decoded) != nil {
		return w.variableFor(path, cty.String) // what cannot be searched may hold one
	}
	return hclwrite.TokensForFunctionCall("jsonencode", w.searched(path, decoded.Value, false))
}

// searched writes one JSON value. Everything below a key that names a password counts as one.
func (w *resourceWriter) searched(path hcl.Traversal, value cty.Value, named bool) hclwrite.Tokens {
	below := func(key cty.Value) hcl.Traversal {
		return slices.Concat(path, hcl.Traversal{hcl.TraverseIndex{Key: key}})
	}
	switch t := value.Type(); {
	case value.IsNull():
	case t.IsTupleType():
		var elements []hclwrite.Tokens
		for i, element := range value.AsValueSlice() {
			elements = append(elements, w.searched(below(cty.NumberIntVal(int64(i))), element, named))
		}
		return hclwrite.TokensForTuple(elements)
	case t.IsObjectType():
		var members []hclwrite.ObjectAttrTokens
		values := value.AsValueMap()
		for _, key := range slices.Sorted(maps.Keys(values)) {
			hidden := named || w.credentials.NamesPassword(key) || strings.EqualFold(key, "value") && w.isPasswordPair(values)
			members = append(members, hclwrite.ObjectAttrTokens{Name: keyTokens(key), Value: w.searched(below(cty.StringVal(key)), values[key], hidden)})
		}
		return hclwrite.TokensForObject(members)
	case t == cty.Number && named, t == cty.String && w.credentials.IsPassword(value.AsString(), named):
		return w.variableFor(path, t)
	case t == cty.String:
		id, isReference := strings.CutPrefix(value.AsString(), w.credentials.ReferencePrefix)
		if target, exported := w.addresses[objectKey{w.credentials.Referenced.Name, id}]; isReference && exported {
			return interpolated(w.credentials.ReferencePrefix, append(target.traversal(), hcl.TraverseAttr{Name: family.ID}))
		}
	}
	return tokens(value)
}

// isPasswordPair recognises an entry such as {name = "Authorization", value = "..."}.
func (w *resourceWriter) isPasswordPair(members map[string]cty.Value) bool {
	for key, name := range members {
		if (strings.EqualFold(key, "name") || strings.EqualFold(key, "key")) && name.Type() == cty.String && w.credentials.NamesPassword(name.AsString()) {
			return true
		}
	}
	return false
}

// interpolated takes only the program's own words as the prefix, which it does not escape.
func interpolated(prefix string, reference hcl.Traversal) hclwrite.Tokens {
	return slices.Concat(
		hclwrite.Tokens{
			{Type: hclsyntax.TokenOQuote, Bytes: []byte(`"`)},
			{Type: hclsyntax.TokenQuotedLit, Bytes: []byte(prefix)},
			{Type: hclsyntax.TokenTemplateInterp, Bytes: []byte("${")},
		},
		hclwrite.TokensForTraversal(reference),
		hclwrite.Tokens{{Type: hclsyntax.TokenTemplateSeqEnd, Bytes: []byte("}")}, {Type: hclsyntax.TokenCQuote, Bytes: []byte(`"`)}},
	)
}

// unfitForAName leaves what a shell accepts after TF_VAR_.
var unfitForAName = regexp.MustCompile(`[^a-z0-9]+`)

func (w *resourceWriter) variableFor(path hcl.Traversal, kind cty.Type) hclwrite.Tokens {
	inside := string(hclwrite.TokensForTraversal(path).Bytes())
	base := strings.TrimRight(unfitForAName.ReplaceAllString(strings.ToLower(w.at.label+"_"+inside), "_"), "_")
	name := w.root.variables.claim(base)
	w.secrets++
	place := fmt.Sprintf("%s of %s.%s", inside, w.at.typeName, w.at.label)
	w.variables = append(w.variables, variable{name, place, kind})
	_, _ = fmt.Fprintf(w.progress, "%s looks like a password, so the sensitive variable %s stands in its place.\n", place, name)
	return hclwrite.TokensForTraversal(hcl.Traversal{hcl.TraverseRoot{Name: "var"}, hcl.TraverseAttr{Name: name}})
}

func (w *resourceWriter) appendVariables(body *hclwrite.Body) {
	for _, v := range w.variables {
		body.AppendNewline()
		block := body.AppendNewBlock("variable", []string{v.name}).Body()
		block.SetAttributeValue("description", cty.StringVal("The value of "+v.place+". Export does not write it to disk."))
		block.SetAttributeRaw("type", hclwrite.TokensForIdentifier(v.kind.FriendlyName()))
		block.SetAttributeValue("sensitive", cty.True)
	}
}
