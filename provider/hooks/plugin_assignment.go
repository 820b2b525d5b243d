package hooks

import (
	"context"
	"fmt"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/api"
	"github.com/serviceradar/terraform-provider-serviceradar/gen/families"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/catalog"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/remote"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/lifecycle"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/overlay/secret"
)

var assignment = families.PluginAssignmentFields

func packageIDOf(values family.Record) string {
	return assignment.PluginPackageId.Canonical(values).ValueString()
}

// packageOf returns the zero package while the ID is not known.
func packageOf(ctx context.Context, store *remote.Store, values family.Record) (api.PluginPackage, error) {
	if id := packageIDOf(values); id != "" {
		return catalog.Package(ctx, store, id)
	}
	return api.PluginPackage{}, nil
}

// packageSource describes only as much of the data source as an export needs in order to write its block.
var packageSource = &family.Family{Name: "plugin_package", Traits: family.Traits{
	FindBy: []string{families.PluginPackageFields.PluginId.Name(), families.PluginPackageFields.Version.Name()},
}}

func lookUpPackage(ctx context.Context, store *remote.Store, values family.Record) (*family.Family, family.Record, error) {
	found, err := packageOf(ctx, store, values)
	if err != nil || found.Id == "" {
		return nil, nil, err
	}
	object := families.PluginPackageRecord(found)
	delete(object, families.PluginPackageFields.Name.Name()) // every version has the same name, so the label comes from FindBy
	return packageSource, object, nil
}

type assignmentHook struct{ lifecycle.Base }

// Plan implements lifecycle.Overlay.
func (assignmentHook) Plan(ctx context.Context, c *lifecycle.Change) {
	if c.Updates() {
		keepUpgrade(ctx, c)
		sendMissingKeys(ctx, c)
		clearSecretsFromState(ctx, c)
	}
}

// keepUpgrade keeps a package that the server has upgraded by itself, where the configuration names an older one.
func keepUpgrade(ctx context.Context, c *lifecycle.Change) {
	if packageIDOf(c.Planned) == packageIDOf(c.Prior) {
		return
	}
	current, err := packageOf(ctx, c.Store, c.Prior)
	if err != nil {
		refuseUnreadable(c, err)
		return
	}
	id, title := assignment.PluginPackageId, c.Family.Title(c.Prior)
	// Review reports a planned package that cannot be read.
	if planned, err := packageOf(ctx, c.Store, c.Planned); err == nil && current.PluginId == planned.PluginId && catalog.CompareVersions(planned, current) < 0 {
		id.Set(c.Planned, id.In(c.Prior))
		c.Diags.AddAttributeWarning(id.Path(), fmt.Sprintf("Plugin assignment %q stays at version %s", title, current.Version), fmt.Sprintf(
			"The configuration names the older version %s. ServiceRadar upgrades first-party plugins by itself, so no downgrade is planned. "+
				"Set plugin_package_id to %q to follow it, or run with -replace on this resource to downgrade, which needs any secret parameters again.", planned.Version, current.Id))
	}
}

func refuseUnreadable(c *lifecycle.Change, err error) {
	c.Diags.AddAttributeError(assignment.PluginPackageId.Path(), "Cannot read the plugin package", err.Error())
}

// Review also looks at params whose edit would send nothing, or a secret put there would pass in silence.
func (assignmentHook) Review(ctx context.Context, c *lifecycle.Change) {
	warnOfKeptSecrets(c)
	if c.Destroys() || c.Updates() && !c.Rewrites && len(c.Changed) == 0 && assignment.Params.Attribute().Same(orDefault(assignment.Params, c.Config), assignment.Params.In(c.Prior)) {
		return
	}
	if c.Creates() {
		checkAgent(ctx, c)
	}
	if c.Replacement != nil {
		refuseUnknown(c)
		guardBindings(c, c.Replacement.Prior, c.Diags.AddAttributeError)
	} else if c.Updates() && len(c.Forcing) == 0 {
		guardBindings(c, c.Prior, c.Diags.AddAttributeWarning) // an error would stop `terraform destroy`
	}
	planned, err := packageOf(ctx, c.Store, c.Planned)
	if err != nil && c.Updates() {
		// `terraform destroy` plans an update of a drifted object first, and an error here would stop it.
		c.Diags.AddAttributeWarning(assignment.PluginPackageId.Path(), "Cannot read the plugin package",
			"The assignment can be destroyed, but not updated until its package can be read.\n\n"+err.Error())
	} else if err != nil {
		refuseUnreadable(c, err)
	}
	if planned.Id == "" || err != nil {
		return
	}
	if c.Creates() && planned.Status != api.PluginPackageStatusApproved {
		c.Diags.AddAttributeError(assignment.PluginPackageId.Path(), "Plugin package is not approved", fmt.Sprintf(
			"Version %s of %s is %s, and ServiceRadar assigns only approved packages. Nothing was changed.", planned.Version, planned.PluginId, planned.Status))
	}
	if c.Replacement != nil {
		refuseRival(ctx, c, planned)
		guardReplacedSecrets(ctx, c, schemaOf(planned))
	}
	checkSecrets(c, planned)
	checkParams(c, planned)
}

// BeforeWrite sends params as the UI would, and sends nothing that could not be checked for secrets.
func (assignmentHook) BeforeWrite(ctx context.Context, c *lifecycle.Change, writes *[]lifecycle.Write) {
	if len(*writes) == 0 && secret.Keys(c) == nil {
		return
	}
	planned, err := packageOf(ctx, c.Store, c.Planned)
	if err != nil {
		refuseUnreadable(c, err)
		return
	}
	if c.Updates() {
		checkSecrets(c, planned)
		guardBindings(c, c.Prior, c.Diags.AddAttributeError)
	}
	for i := range *writes {
		completeParams(ctx, c, schemaOf(planned), &(*writes)[i])
	}
}

func checkSecrets(c *lifecycle.Change, planned api.PluginPackage) {
	schema := schemaOf(planned)
	for _, place := range schema.secretsIn(assignment.Params.In(c.Config).ValueString()) {
		remedy := "params_wo reaches only the top level, so bind a stored credential here (\"credentialref:network-credential-secret:ID\"), " +
			"or leave it out and set it in ServiceRadar, where updates keep it."
		if schema.Properties[place].SecretRef {
			remedy = "Move it to params_wo, and raise params_version."
		}
		c.Diags.AddAttributeError(assignment.Params.Path(), fmt.Sprintf("Secret parameter %q in params", place), "Whatever is in params is stored in state. "+remedy)
	}
	for _, key := range secret.Keys(c) {
		if !schema.Properties[key].SecretRef {
			c.Diags.AddAttributeError(assignment.ParamsWo.Path(), fmt.Sprintf("Parameter %q is not secret", key),
				"The package does not mark it secretRef, so the server would store and return it as plain text. Check its name, or move it to params.")
		}
	}
}
