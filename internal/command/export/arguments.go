package export

import (
	"cmp"
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/zclconf/go-cty/cty"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/codec"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/hclpath"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/passwords"
)

// resourceWriter writes the arguments of one resource block, following each attribute's tree.
type resourceWriter struct {
	*module
	at address
	// ignored holds the path of each placeholder, for ignore_changes.
	ignored   []hclwrite.Tokens
	passwords passwords.Paths
	variables []variable
}

func (w *resourceWriter) appendArguments(body *hclwrite.Body, f *family.Family, row family.Record) {
	for _, a := range arguments(slices.Concat(f.Attributes, f.Local), f.FindBy) {
		if !row.Has(a.Name) {
			continue
		}
		if a.Name == codec.AcceptedFindingsArgument {
			w.explainAcceptedFindings(body, f, row)
		}
		path := hclpath.Root(a.Name)
		placeholder := w.placeholderFor(f, a, row)
		switch {
		case placeholder != nil:
			w.ignore(path)
			body.SetAttributeRaw(a.Name, placeholder)
		case a.Unreported && isBlank(a, row[a.Name]):
			comment(body, "This older object does not report its "+a.Name+".")
			body.SetAttributeValue(a.Name, cty.StringVal(""))
		case a.PlannedByHook && family.Known(row[a.Name]) && isBlank(a, row[a.Name]):
			body.SetAttributeValue(a.Name, cty.StringVal(""))
		default:
			if written := w.argument(path, a, row[a.Name]); written != nil {
				body.SetAttributeRaw(a.Name, written)
			}
		}
	}
}

// arguments returns the writable attributes in the order that a person would write them: those in naming, the required
// ones, the plain ones, those that hold objects, and the accepted findings.
func arguments(attributes []family.Attribute, naming []string) []*family.Attribute {
	var ordered []*family.Attribute
	for i := range attributes {
		if attributes[i].Mode != family.Computed {
			ordered = append(ordered, &attributes[i])
		}
	}
	rank := func(a *family.Attribute) int {
		switch i := slices.Index(naming, a.Name); {
		case i >= 0:
			return i - len(naming)
		case a.Mode == family.Required:
			return 0
		case a.Name == codec.AcceptedFindingsArgument:
			return 3
		case holdsObjects(a):
			return 2
		}
		return 1
	}
	slices.SortStableFunc(ordered, func(x, y *family.Attribute) int { return cmp.Compare(rank(x), rank(y)) })
	return ordered
}

// holdsObjects reports an attribute with an object at any depth. A JSON object counts, since it takes as many lines.
func holdsObjects(a *family.Attribute) bool {
	if a.IsJSON() || len(a.Fields) > 0 {
		return true
	}
	return a.Element != nil && holdsObjects(a.Element)
}

func isBlank(a *family.Attribute, value attr.Value) bool { return family.Null(a.Canonical(value)) }

// ignore adds a placeholder's path to ignore_changes.
func (w *resourceWriter) ignore(path hcl.Traversal) {
	// In a dynamic argument a map is an object, into which ignore_changes goes only by a name.
	var steps hcl.Traversal
	for _, step := range path {
		if index, ok := step.(hcl.TraverseIndex); ok && index.Key.Type() == cty.String {
			if !hclsyntax.ValidIdentifier(index.Key.AsString()) {
				break
			}
			step = hcl.TraverseAttr{Name: index.Key.AsString()}
		}
		steps = append(steps, step)
	}
	w.ignored = append(w.ignored, hclwrite.TokensForTraversal(steps))
}

// argument writes an argument or a member. It returns nil where leaving it out means the same.
func (w *resourceWriter) argument(path hcl.Traversal, a *family.Attribute, value attr.Value) hclwrite.Tokens {
	if isBlank(a, value) {
		if a.Mode == family.Defaulted {
			say(w.progress, "%s.%s: %s is null on the server, which no configuration can say. The first plan sets it to %s.\n",
				w.at.typeName, w.at.label, hclpath.String(path), a.Default)
		}
		return nil
	}
	if a.Mode != family.Required && a.Same(value, a.Default) {
		return nil
	}
	return w.value(path, a, value)
}

func (w *resourceWriter) value(path hcl.Traversal, a *family.Attribute, value attr.Value) hclwrite.Tokens {
	if family.Null(value) {
		return hclwrite.TokensForIdentifier("null")
	}
	switch v := value.(type) {
	case types.Object:
		return w.object(path, a, v.Attributes())
	case types.Map:
		var entries []hclwrite.ObjectAttrTokens
		elements := v.Elements()
		for _, key := range slices.Sorted(maps.Keys(elements)) {
			written := w.element(hclpath.Key(path, key), a.Element, elements[key])
			entries = append(entries, hclwrite.ObjectAttrTokens{Name: keyTokens(key), Value: written})
		}
		return hclwrite.TokensForObject(entries)
	case collection:
		var elements []hclwrite.Tokens
		before := len(w.ignored)
		for i, element := range v.Elements() {
			elements = append(elements, w.element(hclpath.Index(path, i), a.Element, element))
		}
		if _, isSet := value.(types.Set); isSet && len(w.ignored) > before {
			w.ignored = append(w.ignored[:before], hclwrite.TokensForTraversal(path)) // no path leads into a set
		}
		return tuple(elements, holdsObjects(a))
	case types.String:
		if reference := w.referenceTo(a, v.ValueString(), w.at); reference != nil {
			return hclwrite.TokensForTraversal(reference)
		}
		if written := w.withoutCredentials(path, a, v.ValueString()); written != nil {
			return written
		}
	}
	return expression(a, value)
}

// element writes one element of a collection, or a placeholder for one that `terraform validate` would refuse.
func (w *resourceWriter) element(path hcl.Traversal, a *family.Attribute, value attr.Value) hclwrite.Tokens {
	if isRefused(a, value) {
		w.ignore(path)
		return sample(a)
	}
	return w.value(path, a, value)
}

func (w *resourceWriter) object(path hcl.Traversal, a *family.Attribute, values map[string]attr.Value) hclwrite.Tokens {
	var members []hclwrite.ObjectAttrTokens
	for _, member := range arguments(a.Fields, nil) {
		if written := w.member(hclpath.Member(path, member.Name), member, values[member.Name]); written != nil {
			members = append(members, hclwrite.ObjectAttrTokens{Name: keyTokens(member.Name), Value: written})
		}
	}
	return hclwrite.TokensForObject(members)
}

// member writes one member of an object, or its placeholder. It returns nil for a member to leave out.
func (w *resourceWriter) member(path hcl.Traversal, a *family.Attribute, value attr.Value) hclwrite.Tokens {
	if needsPlaceholder(a, value) {
		w.ignore(path)
		return placeholder(a)
	}
	return w.argument(path, a, value)
}
