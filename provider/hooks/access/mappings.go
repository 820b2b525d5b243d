package access

import (
	"fmt"
	"strings"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/views"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/lifecycle"
)

// Mappings checks the rules that tie a mapping's members together. The schema checks each member alone.
type Mappings struct{ lifecycle.Base }

// Validate implements lifecycle.Validator.
func (Mappings) Validate(c *lifecycle.Change) {
	for _, mapping := range views.AuthorizationSettingsOf(c.Config).RoleMappings().All() {
		if mapping.IsKnown() {
			validateMappingValue(c, mapping)
			validateMappingClaim(c, mapping)
			validateMappingGrant(c, mapping)
		}
	}
}

func validateMappingValue(c *lifecycle.Change, mapping views.RoleMapping) {
	source := mapping.Source().Value()
	value := mapping.Value().Value()
	isAddress := strings.Contains(value, "@")
	switch {
	case source == "email" && value != "" && !isAddress:
		c.Diags.AddAttributeError(mapping.Value().At(), "Mapping value is not an email address",
			fmt.Sprintf(`%q has no @. Give a whole address, or use source = "email_domain" to match everyone at a domain.`, value))
	case source == "email_domain" && isAddress:
		c.Diags.AddAttributeError(mapping.Value().At(), "Mapping value is not a domain",
			fmt.Sprintf(`%q has an @. Give only what follows it, or use source = "email" to match one address.`, value))
	}
}

func validateMappingClaim(c *lifecycle.Change, mapping views.RoleMapping) {
	source := mapping.Source().Value()
	claim := mapping.Claim()
	switch {
	case source == "claim" && claim.IsNull():
		c.Diags.AddAttributeError(claim.At(), "Mapping names no claim",
			`With source = "claim", set claim to the name of the claim that value is compared with.`)
	case (source == "email" || source == "email_domain") && claim.IsKnown():
		c.Diags.AddAttributeError(claim.At(), "Mapping cannot have a claim",
			fmt.Sprintf(`source = %q always reads the user's address. Remove claim, or use source = "claim".`, source))
	}
}

func validateMappingGrant(c *lifecycle.Change, mapping views.RoleMapping) {
	if mapping.Role().IsNull() && mapping.RoleProfileID().IsNull() && mapping.UserGroupID().IsNull() {
		c.Diags.AddAttributeError(mapping.At(), "Mapping grants nothing", "Set at least one of role, role_profile_id and user_group_id.")
	}
}
