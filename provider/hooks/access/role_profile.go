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
