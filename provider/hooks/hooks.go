// Package hooks holds what is particular to one family and needs code, where generator_config.yml holds data.
package hooks

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/diag"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/families"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/remote"
)

// Change is a create or an update that is being planned.
type Change struct {
	Prior   family.Record // nil for a create
	Planned family.Record // a review may put a prior value back
	// Replacing marks a create that takes the place of an object which is destroyed for it.
	Replacing bool
	// MaterialKeys names the write-only values that will be sent; nil when none will, or they are unknown.
	MaterialKeys []string
}

var reviews = map[*family.Family]func(context.Context, *remote.Store, Change) diag.Diagnostics{
	families.NetworkCredentialSecret: reviewSecret,
	families.RoleProfile:             reviewRoleProfile,
	families.PluginAssignment:        reviewAssignment,
}

var reducers = map[*family.Family]func(context.Context, *remote.Store, family.Record) (family.Record, error){
	families.PluginAssignment: declaredAssignment,
}

// Review looks over a change at plan time.
func Review(ctx context.Context, store *remote.Store, f *family.Family, change Change) diag.Diagnostics {
	if review := reviews[f]; review != nil {
		return review(ctx, store, change)
	}
	return nil
}

// Declared returns values without what the server adds to them, as a configuration would declare them.
// Values are compared, stored and exported in this form.
func Declared(ctx context.Context, store *remote.Store, f *family.Family, values family.Record) (family.Record, error) {
	if reduce := reducers[f]; reduce != nil {
		return reduce(ctx, store, values)
	}
	return values, nil
}
