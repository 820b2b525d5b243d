package hooks

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/agext/levenshtein"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/families"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/remote"
)

func reviewRoleProfile(ctx context.Context, store *remote.Store, change Change) (diags diag.Diagnostics) {
	attribute := families.RoleProfile.Attribute("permissions")
	if attribute.Same(change.Prior[attribute.Name], change.Planned[attribute.Name]) {
		return nil
	}
	sections, err := store.Permissions(ctx)
	if err != nil {
		diags.AddError("Cannot read the permission catalog", err.Error())
		return diags
	}
	var catalog []string
	for _, section := range sections {
		for _, permission := range section.Permissions {
			catalog = append(catalog, permission.Key)
		}
	}
	planned := families.RoleProfile.Sendable(change.Planned, []string{attribute.Name})
	for _, key := range family.Texts(family.Get[types.Set](planned, attribute.Name)) {
		if key == "" || slices.Contains(catalog, key) { // "" is a key that is not known yet
			continue
		}
		slices.SortFunc(catalog, func(x, y string) int {
			return cmp.Or(levenshtein.Distance(key, x, nil)-levenshtein.Distance(key, y, nil), cmp.Compare(x, y))
		})
		diags.AddAttributeError(path.Root(attribute.Name), fmt.Sprintf("Unknown permission %q", key), fmt.Sprintf(
			"This server has no such permission. The nearest are %s. The serviceradar_permissions data source lists them all.",
			strings.Join(catalog[:min(3, len(catalog))], ", ")))
	}
	return diags
}
