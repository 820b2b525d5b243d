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
	"github.com/serviceradar/terraform-provider-serviceradar/internal/hclpath"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/passwords"
)

// variable is an input variable that stands in for a password, which is never written to disk.
type variable struct {
	name  string
	place string // the argument and the resource, for the description
	kind  cty.Type
}

// secretPrefix is followed by a secret's ID where a JSON document refers to one.
const secretPrefix = "credentialref:network-credential-secret:"

// withoutCredentials writes text with a variable for each password, and a reference for each secret's ID. It returns
// nil for text that has neither.
func (w *resourceWriter) withoutCredentials(path hcl.Traversal, a *family.Attribute, text string) hclwrite.Tokens {
	if len(w.passwords) == 0 && !strings.Contains(text, secretPrefix) {
		return nil
	}
	if w.passwords.Has(path) {
		return w.variableFor(path, cty.String)
	}
	if document, ok := passwords.DecodeDocument(text); ok && (a.IsJSON() || a.IsOpen()) {
		return hclwrite.TokensForFunctionCall("jsonencode", w.document(path, document))
	}
	return nil
}

// document writes decoded JSON, with a variable for each password and a reference for each exported secret's ID.
func (w *resourceWriter) document(path hcl.Traversal, value cty.Value) hclwrite.Tokens {
	if value.IsNull() {
		return tokens(value)
	}
	switch t := value.Type(); {
	case t.IsTupleType():
		var elements []hclwrite.Tokens
		for i, element := range value.AsValueSlice() {
			elements = append(elements, w.document(hclpath.Index(path, i), element))
		}
		return hclwrite.TokensForTuple(elements)
	case t.IsObjectType():
		var members []hclwrite.ObjectAttrTokens
		values := value.AsValueMap()
		for _, key := range slices.Sorted(maps.Keys(values)) {
			written := w.document(hclpath.Key(path, key), values[key])
			members = append(members, hclwrite.ObjectAttrTokens{Name: keyTokens(key), Value: written})
		}
		return hclwrite.TokensForObject(members)
	case w.passwords.Has(path):
		return w.variableFor(path, t)
	case t == cty.String:
		id, isReference := strings.CutPrefix(value.AsString(), secretPrefix)
		target, exported := w.addresses[objectKey{families.NetworkCredentialSecret.Name, id}]
		if isReference && exported {
			return interpolated(secretPrefix, hclpath.Member(target.traversal(), family.ID))
		}
	}
	return tokens(value)
}

// interpolated writes "prefix${reference}". The prefix is not escaped, so it must not come from the server.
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

// unfitForAName matches what is replaced in a variable's name, so that a shell accepts it after TF_VAR_.
var unfitForAName = regexp.MustCompile(`[^a-z0-9]+`)

// variableFor declares a variable for the password at a path, and returns the reference to it.
func (w *resourceWriter) variableFor(path hcl.Traversal, kind cty.Type) hclwrite.Tokens {
	argument := hclpath.String(path)
	base := unfitForAName.ReplaceAllString(strings.ToLower(w.at.label+"_"+argument), "_")
	name := w.root.variables.claim(strings.TrimRight(base, "_"))
	place := fmt.Sprintf("%s of %s.%s", argument, w.at.typeName, w.at.label)
	w.variables = append(w.variables, variable{name: name, place: place, kind: kind})
	w.variableCount++
	say(w.progress, "%s looks like a password, so the sensitive variable %s stands in its place.\n", place, name)
	return hclwrite.TokensForTraversal(hclpath.Member(hclpath.Root("var"), name))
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
