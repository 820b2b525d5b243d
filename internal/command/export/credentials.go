package export

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/families"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
)

// variable stands in for a password, which is never written to disk.
type variable struct {
	name, place string
	kind        cty.Type
}

// secretPrefix is followed by a secret's ID where a JSON document refers to one.
const secretPrefix = "credentialref:network-credential-secret:"

// withoutCredentials writes text with a variable for each password, and a reference for each secret's ID. It returns
// nil for text that has neither.
func (w *resourceWriter) withoutCredentials(path hcl.Traversal, a *family.Attribute, text string) hclwrite.Tokens {
	if len(w.passwords) == 0 && !strings.Contains(text, secretPrefix) {
		return nil
	}
	if w.passwords[pathText(path)] {
		return w.variableFor(path, cty.String)
	}
	if document, ok := documentIn(text); ok && (a.IsJSON() || a.IsOpen()) {
		return hclwrite.TokensForFunctionCall("jsonencode", w.document(path, document))
	}
	return nil
}

func (w *resourceWriter) document(path hcl.Traversal, value cty.Value) hclwrite.Tokens {
	switch t := value.Type(); {
	case value.IsNull():
	case t.IsTupleType():
		var elements []hclwrite.Tokens
		for i, element := range value.AsValueSlice() {
			elements = append(elements, w.document(below(path, cty.NumberIntVal(int64(i))), element))
		}
		return hclwrite.TokensForTuple(elements)
	case t.IsObjectType():
		var members []hclwrite.ObjectAttrTokens
		values := value.AsValueMap()
		for _, key := range slices.Sorted(maps.Keys(values)) {
			members = append(members, hclwrite.ObjectAttrTokens{Name: keyTokens(key), Value: w.document(below(path, cty.StringVal(key)), values[key])})
		}
		return hclwrite.TokensForObject(members)
	case w.passwords[pathText(path)]:
		return w.variableFor(path, t)
	case t == cty.String:
		id, isReference := strings.CutPrefix(value.AsString(), secretPrefix)
		if target, exported := w.addresses[objectKey{families.NetworkCredentialSecret.Name, id}]; isReference && exported {
			return interpolated(secretPrefix, append(target.traversal(), hcl.TraverseAttr{Name: family.ID}))
		}
	}
	return tokens(value)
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
	inside := pathText(path)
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
