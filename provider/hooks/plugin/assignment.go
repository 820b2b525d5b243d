// Package plugin plans a plugin assignment against its package, and keeps its secret parameters safe and out of state.
package plugin

import (
	"context"
	"fmt"
	"maps"

	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/views"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/catalog"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/lifecycle"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/overlay/secret"
)

var (
	assignmentOf = views.PluginAssignmentOf
	// assignment gives the names and paths of arguments.
	assignment = assignmentOf(nil)
)

// Hook is the hook of a plugin assignment, and its only overlay.
type Hook struct {
	lifecycle.Base
	Normalizer
}

// Overlays implements hooks.Hook.
func (h Hook) Overlays() []lifecycle.Overlay { return []lifecycle.Overlay{h} }

// Plan implements lifecycle.Overlay.
func (Hook) Plan(ctx context.Context, c *lifecycle.Change) {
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
	planned, err := packageOf(ctx, c.Store, c.Planned)
	if err != nil {
		return // Review reports it
	}
	isDowngrade := current.PluginID().Value() == planned.PluginID().Value() && catalog.CompareVersions(planned, current) < 0
	if !isDowngrade {
		return
	}
	assignmentOf(c.Planned).SetPluginPackageID(assignmentOf(c.Prior).PluginPackageID().Raw())
	summary := fmt.Sprintf("Plugin assignment %q stays at version %s", c.Family.Title(c.Prior), current.Version().Value())
	c.Diags.AddAttributeWarning(assignment.PluginPackageID().At(), summary, fmt.Sprintf(
		"The configuration names the older version %s. ServiceRadar upgrades first-party plugins by itself, so no downgrade is planned. "+
			"Set plugin_package_id to %q to follow it, or run with -replace on this resource to downgrade, "+
			"which needs any secret parameters again.", planned.Version().Value(), current.ID().Value()))
}

// Review checks an assignment against its agent and its package, and refuses a replacement that would lose something.
func (Hook) Review(ctx context.Context, c *lifecycle.Change) {
	warnOfKeptSecrets(c)
	if c.Destroys() || isUnedited(c) {
		return
	}
	if c.Creates() {
		validateAgent(ctx, c)
	}
	if c.Replacement != nil {
		refuseUnknown(c)
		guardBindings(c, c.Replacement.Prior, c.Diags.AddAttributeError)
	} else if c.Updates() && len(c.Forcing) == 0 {
		guardBindings(c, c.Prior, c.Diags.AddAttributeWarning) // an error would stop `terraform destroy`
	}

	planned, err := packageOf(ctx, c.Store, c.Planned)
	switch {
	case err != nil && c.Updates():
		// `terraform destroy` plans an update of a drifted object first, and an error here would stop it.
		c.Diags.AddAttributeWarning(assignment.PluginPackageID().At(), "Cannot read the plugin package",
			"The assignment can be destroyed, but not updated until its package can be read.\n\n"+err.Error())
	case err != nil:
		refuseUnreadable(c, err)
	case planned.ID().Value() != "":
		reviewAgainstPackage(ctx, c, planned)
	}
}

// isUnedited reports whether a plan leaves an assignment as it is. An edit of params counts even if it would send
// nothing, or a secret put there would pass in silence.
func isUnedited(c *lifecycle.Change) bool {
	if !c.Updates() || c.Rewrites || len(c.Changed) > 0 {
		return false
	}
	configured := assignmentOf(c.Config).Params().OrDefault()
	return assignment.Params().Attribute().Same(configured, assignmentOf(c.Prior).Params().Raw())
}

func reviewAgainstPackage(ctx context.Context, c *lifecycle.Change, planned views.PluginPackage) {
	if c.Creates() && !catalog.IsApproved(planned) {
		c.Diags.AddAttributeError(assignment.PluginPackageID().At(), "Plugin package is not approved", fmt.Sprintf(
			"Version %s of %s is %s, and ServiceRadar assigns only approved packages. Nothing was changed.",
			planned.Version().Value(), planned.PluginID().Value(), planned.Status().Value()))
	}
	if c.Replacement != nil {
		refuseSecondAssignment(ctx, c, planned)
		guardReplacedSecrets(ctx, c, schemaOf(planned))
	}
	validateSecrets(c, planned)
	validateParams(c, planned)
}

// BeforeWrite sends params as the UI would, and sends nothing that could not be checked for secrets.
func (Hook) BeforeWrite(ctx context.Context, c *lifecycle.Change, writes *[]lifecycle.Write) {
	if len(*writes) == 0 && secret.Keys(c) == nil {
		return
	}
	planned, err := packageOf(ctx, c.Store, c.Planned)
	if err != nil {
		refuseUnreadable(c, err)
		return
	}
	if c.Updates() {
		validateSecrets(c, planned)
		guardBindings(c, c.Prior, c.Diags.AddAttributeError)
	}
	for i := range *writes {
		completeParams(ctx, c, schemaOf(planned), &(*writes)[i])
	}
}

// completeParams gives a write the params that the UI would send, since the REST route may add no defaults.
func completeParams(ctx context.Context, c *lifecycle.Change, schema paramSchema, w *lifecycle.Write) {
	if !c.Creates() && !family.Known(assignmentOf(w.Call.Values).Params().Raw()) {
		return
	}
	params := schema.completed(paramsOf(c.Planned))
	if c.Updates() {
		object, err := c.Store.Get(ctx, c.Family, c.Prior)
		if err != nil {
			c.Report(ctx, "update", c.Planned, err)
			return
		}
		stored := paramsOf(object)
		guardNestedSecrets(c, schema, stored)
		params = schema.withUnseenOf(params, stored, paramsOf(c.Prior))
	}
	for key, value := range paramsOf(w.Call.Values) {
		if _, isMaterial := w.Call.Material[key]; isMaterial {
			params[key] = value
		}
	}
	document := types.StringValue(family.Document(params))
	w.Call.Values = assignmentOf(maps.Clone(w.Call.Values)).SetParams(document).Record()
}

// sendMissingKeys plans an update for a newly written key that the server lacks, even one whose value is blank or the
// default: nothing adds defaults on the way to the agent.
func sendMissingKeys(ctx context.Context, c *lifecycle.Change) {
	sameText := assignmentOf(c.Planned).Params().Raw().Equal(assignmentOf(c.Prior).Params().Raw())
	if sameText || !lacksKeyOf(c.Prior, c.Planned) {
		return
	}
	object, err := c.Store.Get(ctx, c.Family, c.Prior)
	if err != nil || lacksKeyOf(object, c.Planned) {
		c.Changed = append(c.Changed, assignment.Params().Name())
	}
}

// lacksKeyOf reports whether planned has a key in params, at any depth, that values lacks.
func lacksKeyOf(values, planned family.Record) bool {
	present := paramsByID(values)
	for id := range paramsByID(planned) {
		if _, ok := present[id]; !ok {
			return true
		}
	}
	return false
}

// paramsByID indexes an assignment's params, with their text in NFC, as Terraform has it.
func paramsByID(values family.Record) map[string]any {
	document := family.ComposedJSON(assignmentOf(values).Params().Value())
	return valuesByID(parseObject(document))
}
