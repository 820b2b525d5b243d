package hooks

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/path"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/families"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/lifecycle"
)

var mappings = families.AuthorizationSettingsFields.RoleMappings

// mappingsHook checks the rules that tie a mapping's members together. The schema checks each member alone.
type mappingsHook struct{ lifecycle.Base }

// Validate implements lifecycle.Validator.
func (mappingsHook) Validate(c *lifecycle.Change) {
	for i, element := range mappings.In(c.Config).Elements() {
		if mapping := family.RecordOf(element); mapping != nil {
			validateMapping(c, mappings.Path().AtListIndex(i), mapping)
		}
	}
}

func validateMapping(c *lifecycle.Change, at path.Path, mapping family.Record) {
	source := mappings.Source.Canonical(mapping).ValueString()
	value, valueAt := mappings.Value.Canonical(mapping).ValueString(), at.AtName(mappings.Value.Name())
	switch isAddress := strings.Contains(value, "@"); {
	case source == "email" && value != "" && !isAddress:
		c.Diags.AddAttributeError(valueAt, "Mapping value is not an email address",
			fmt.Sprintf(`%q has no @. Give a whole address, or use source = "email_domain" to match everyone at a domain.`, value))
	case source == "email_domain" && isAddress:
		c.Diags.AddAttributeError(valueAt, "Mapping value is not a domain",
			fmt.Sprintf(`%q has an @. Give only what follows it, or use source = "email" to match one address.`, value))
	}

	switch claim, claimAt := mappings.Claim.Canonical(mapping), at.AtName(mappings.Claim.Name()); {
	case source == "claim" && claim.IsNull():
		c.Diags.AddAttributeError(claimAt, "Mapping names no claim", `With source = "claim", set claim to the name of the claim that value is compared with.`)
	case (source == "email" || source == "email_domain") && family.Known(claim):
		c.Diags.AddAttributeError(claimAt, "Mapping cannot have a claim", fmt.Sprintf(`source = %q always reads the user's address. Remove claim, or use source = "claim".`, source))
	}

	grants := []attr.Value{mappings.Role.Canonical(mapping), mappings.RoleProfileId.Canonical(mapping), mappings.UserGroupId.Canonical(mapping)}
	if !slices.ContainsFunc(grants, func(grant attr.Value) bool { return !grant.IsNull() }) {
		c.Diags.AddAttributeError(at, "Mapping grants nothing", "Set at least one of role, role_profile_id and user_group_id.")
	}
}
