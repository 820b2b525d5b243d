package lifecycle

import (
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/resource/schema"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
)

func strictArguments(f *family.Family) (strict []*family.Attribute) {
	for _, a := range slices.Concat(f.Attributes, f.Local) {
		if a.Strict {
			strict = append(strict, &a)
		}
	}
	return strict
}

// withDynamic returns the schema that Terraform sees, in which the strict arguments are dynamic. Terraform would drop
// an unknown key from a nested attribute before the provider could refuse it.
func withDynamic(s schema.Schema, strict []*family.Attribute) schema.Schema {
	s.Attributes = maps.Clone(s.Attributes)
	for _, a := range strict {
		nested := s.Attributes[a.Name]
		s.Attributes[a.Name] = schema.DynamicAttribute{
			Required:            nested.IsRequired(),
			Optional:            nested.IsOptional(),
			Computed:            nested.IsComputed(),
			DeprecationMessage:  nested.GetDeprecationMessage(),
			MarkdownDescription: nested.GetMarkdownDescription() + describeKeys(a),
		}
	}
	return s
}

// describeKeys lists the keys of a dynamic argument, since its description is all that an editor shows of it.
func describeKeys(a *family.Attribute) string {
	lead := "Keys"
	if a.Element != nil {
		lead = "Keys of each element"
		a = a.Element
	}
	keys := keysOf(a)
	if keys == "" {
		return ""
	}
	return "\n\n" + lead + ": " + keys + "."
}

func keysOf(a *family.Attribute) string {
	if a.Element != nil {
		return keysOf(a.Element)
	}
	var keys []string
	for i := range a.Fields {
		member := &a.Fields[i]
		if member.Mode == family.Computed {
			continue
		}
		key := "`" + member.Name + "`"
		if member.Mode == family.Required {
			key += " (required)"
		}
		if inner := keysOf(member); inner != "" {
			key += " { " + inner + " }"
		}
		keys = append(keys, key)
	}
	return strings.Join(keys, ", ")
}

// NestedSchema returns the schema with the keys of the strict arguments.
func (r *Resource) NestedSchema() schema.Schema { return r.nested() }
