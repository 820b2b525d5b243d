package hooks

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/families"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/catalog"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/spelling"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/lifecycle"
)

type roleProfileHook struct{ lifecycle.Base }

// Review refuses a permission that the server's catalog lacks.
func (roleProfileHook) Review(ctx context.Context, c *lifecycle.Change) {
	permissions := families.RoleProfileFields.Permissions
	if !c.Sets(permissions.Name()) {
		return
	}
	sections, err := catalog.Permissions(ctx, c.Store)
	if err != nil {
		c.Diags.AddError("Cannot read the permission catalog", err.Error())
		return
	}
	var keys []string
	for _, section := range sections {
		for _, permission := range section.Permissions {
			keys = append(keys, permission.Key)
		}
	}
	for _, key := range family.Texts(permissions.Canonical(c.Planned)) {
		if key != "" && !slices.Contains(keys, key) { // "" is a key that is not known yet
			c.Diags.AddAttributeError(permissions.Path(), fmt.Sprintf("Unknown permission %q", key), fmt.Sprintf(
				"This server has no such permission. The nearest are %s. The serviceradar_permissions data source lists them all.",
				strings.Join(spelling.Nearest(key, keys, 3), ", ")))
		}
	}
}
