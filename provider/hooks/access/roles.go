// Package access checks who may do what: users, role profiles and the role mappings of SSO.
package access

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/views"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/catalog"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/spelling"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/lifecycle"
)

// RoleProfile is the overlay of a role profile.
type RoleProfile struct{ lifecycle.Base }

// Review refuses a permission that the server's catalog lacks.
func (RoleProfile) Review(ctx context.Context, c *lifecycle.Change) {
	permissions := views.RoleProfileOf(c.Planned).Permissions()
	if !c.Touches(permissions) {
		return
	}
	sections, err := catalog.Permissions(ctx, c.Store)
	if err != nil {
		c.Diags.AddError("Cannot read the permission catalog", err.Error())
		return
	}
	var keys []string
	for _, section := range sections {
		for _, permission := range section.Permissions().All() {
			keys = append(keys, permission.Key().Value())
		}
	}
	for _, key := range family.Values(permissions) {
		if !slices.Contains(keys, key) {
			c.Diags.AddAttributeError(permissions.At(), fmt.Sprintf("Unknown permission %q", key), fmt.Sprintf(
				"This server has no such permission. The nearest are %s. The serviceradar_permissions data source lists them all.",
				strings.Join(spelling.Nearest(key, keys, 3), ", ")))
		}
	}
}

// Mappings checks the rules that tie a mapping's members together. The schema checks each member alone.
type Mappings struct{ lifecycle.Base }

// Validate implements lifecycle.Validator.
func (Mappings) Validate(c *lifecycle.Change) {
	for _, mapping := range views.AuthorizationSettingsOf(c.Config).RoleMappings().All() {
		if mapping.IsKnown() {
			validateMapping(c, mapping)
		}
	}
}

func validateMapping(c *lifecycle.Change, mapping views.RoleMapping) {
	source, value := mapping.Source().Value(), mapping.Value().Value()
	switch isAddress := strings.Contains(value, "@"); {
	case source == "email" && value != "" && !isAddress:
		c.Diags.AddAttributeError(mapping.Value().At(), "Mapping value is not an email address",
			fmt.Sprintf(`%q has no @. Give a whole address, or use source = "email_domain" to match everyone at a domain.`, value))
	case source == "email_domain" && isAddress:
		c.Diags.AddAttributeError(mapping.Value().At(), "Mapping value is not a domain",
			fmt.Sprintf(`%q has an @. Give only what follows it, or use source = "email" to match one address.`, value))
	}

	switch claim := mapping.Claim(); {
	case source == "claim" && claim.IsNull():
		c.Diags.AddAttributeError(claim.At(), "Mapping names no claim", `With source = "claim", set claim to the name of the claim that value is compared with.`)
	case (source == "email" || source == "email_domain") && claim.IsKnown():
		c.Diags.AddAttributeError(claim.At(), "Mapping cannot have a claim", fmt.Sprintf(`source = %q always reads the user's address. Remove claim, or use source = "claim".`, source))
	}

	if mapping.Role().IsNull() && mapping.RoleProfileID().IsNull() && mapping.UserGroupID().IsNull() {
		c.Diags.AddAttributeError(mapping.At(), "Mapping grants nothing", "Set at least one of role, role_profile_id and user_group_id.")
	}
}
