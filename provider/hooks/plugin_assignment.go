package hooks

import (
	"context"
	"fmt"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/api"
	"github.com/serviceradar/terraform-provider-serviceradar/gen/families"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/remote"
)

const (
	packageID = "plugin_package_id"
	params    = "params"
)

// packageOf returns the zero package while the ID is not known.
func packageOf(ctx context.Context, store *remote.Store, values family.Record) (api.PluginPackage, error) {
	if id := families.PluginAssignment.SendableText(values, packageID); id != "" {
		return store.Package(ctx, id)
	}
	return api.PluginPackage{}, nil
}

func reviewAssignment(ctx context.Context, store *remote.Store, change Change) (diags diag.Diagnostics) {
	if change.Replacing {
		diags = refuseAbsentAgent(ctx, store, change.Planned)
	}
	planned, err := packageOf(ctx, store, change.Planned)
	var current api.PluginPackage
	if err == nil {
		current, err = packageOf(ctx, store, change.Prior)
	}
	if err != nil {
		diags.AddAttributeError(path.Root(packageID), "Cannot read the plugin package", err.Error())
	}
	if current.Id != "" && family.Unknown(change.Planned[packageID]) {
		diags.AddAttributeWarning(path.Root(packageID),
			fmt.Sprintf("Plugin assignment %q may be downgraded from version %s", families.PluginAssignment.Title(change.Prior), current.Version),
			"Its package is not known until apply, so it is replaced whatever the version turns out to be. Make plugin_package_id known at plan time to avoid that.")
	}
	if planned.Id == "" || err != nil {
		return diags
	}
	if change.Prior == nil && planned.Status != api.PluginPackageStatusApproved {
		diags.AddAttributeError(path.Root(packageID), "Plugin package is not approved", fmt.Sprintf(
			"Version %s of %s is %s, and ServiceRadar assigns only approved packages. Nothing was changed.", planned.Version, planned.PluginId, planned.Status))
	}
	if current.PluginId == planned.PluginId && remote.CompareVersions(planned, current) < 0 {
		change.Planned[packageID] = change.Prior[packageID]
		diags.AddAttributeWarning(path.Root(packageID),
			fmt.Sprintf("Plugin assignment %q stays at version %s", families.PluginAssignment.Title(change.Prior), current.Version),
			fmt.Sprintf("The configuration names the older version %s. ServiceRadar upgrades first-party plugins by itself, so no downgrade is planned. "+
				"Set plugin_package_id to %q to follow it, or run with -replace on this resource to downgrade, which needs any secret parameters again.", planned.Version, current.Id))
		planned = current
	}

	properties := schemaOf(planned).Properties
	for key := range family.Members(change.Planned.Text(params)) {
		if properties[key].SecretRef {
			diags.AddAttributeError(path.Root(params), fmt.Sprintf("Secret parameter %q in params", key),
				"Whatever is in params is stored in state. Move it to params_wo, and raise params_version.")
		}
	}
	for _, key := range change.MaterialKeys {
		if !properties[key].SecretRef {
			diags.AddAttributeError(path.Root("params_wo"), fmt.Sprintf("Parameter %q is not secret", key),
				"The package does not mark it secretRef, so the server would store and return it as plain text. Check its name, or move it to params.")
		}
	}
	return diags
}
