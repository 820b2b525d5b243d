package family

import (
	"context"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
)

// OneVariant validates a union: exactly one of the members that it names must be set.
type OneVariant []string

// Description implements validator.Describer.
func (v OneVariant) Description(context.Context) string {
	return "exactly one of: " + strings.Join(v, ", ")
}

// MarkdownDescription implements validator.Describer.
func (v OneVariant) MarkdownDescription(ctx context.Context) string { return v.Description(ctx) }

// ValidateObject implements validator.Object. An unknown variant may yet turn out set or null, and so passes.
func (v OneVariant) ValidateObject(ctx context.Context, req validator.ObjectRequest, resp *validator.ObjectResponse) {
	members := RecordOf(req.ConfigValue)
	var set []string
	undecided := members == nil
	for _, name := range v {
		undecided = undecided || Unknown(members[name])
		if Known(members[name]) {
			set = append(set, name)
		}
	}
	if len(set) == 1 || len(set) == 0 && undecided {
		return
	}
	found := "none"
	if len(set) > 0 {
		found = strings.Join(set, " and ")
	}
	resp.Diagnostics.AddAttributeError(req.Path, "Invalid value for "+req.Path.String(),
		"The value must set "+v.Description(ctx)+". It sets "+found+".")
}
