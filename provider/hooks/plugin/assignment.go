// Package plugin plans a plugin assignment against its package, and keeps its secret parameters safe and out of state.
package plugin

import (
	"context"
	"fmt"
	"maps"

	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/families"
	"github.com/serviceradar/terraform-provider-serviceradar/gen/views"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/catalog"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/remote"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/lifecycle"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/overlay/secret"
)

var (
	assignmentOf = views.PluginAssignmentOf
	// assignment gives the names and paths of arguments.
	assignment = assignmentOf(nil)
)

func packageIDOf(values family.Record) string {
	return assignmentOf(values).PluginPackageID().Value()
}

// packageOf returns a package with no member set while the ID is not known.
func packageOf(ctx context.Context, store *remote.Store, values family.Record) (views.PluginPackage, error) {
	if id := packageIDOf(values); id != "" {
		return catalog.Package(ctx, store, id)
	}
	return views.PluginPackageOf(nil), nil
}

// ExportLookup gives export the package of an assignment, and the data source that finds it.
func (Hook) ExportLookup(ctx context.Context, store *remote.Store, values family.Record) (*family.Family, family.Record, error) {
	found, err := packageOf(ctx, store, values)
	if err != nil || found.ID().Value() == "" {
		return nil, nil, err
	}
	object := maps.Clone(found.Record())
	delete(object, found.Name().Name()) // every version has the same name, so the label comes from FindBy
	return families.PluginPackage, object, nil
}

// Hook is the overlay of a plugin assignment.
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
	// Review reports a planned package that cannot be read.
	if planned, err := packageOf(ctx, c.Store, c.Planned); err == nil && current.PluginID().Value() == planned.PluginID().Value() && catalog.CompareVersions(planned, current) < 0 {
		assignmentOf(c.Planned).SetPluginPackageID(assignmentOf(c.Prior).PluginPackageID().Raw())
		c.Diags.AddAttributeWarning(assignment.PluginPackageID().At(), fmt.Sprintf("Plugin assignment %q stays at version %s", c.Family.Title(c.Prior), current.Version().Value()), fmt.Sprintf(
			"The configuration names the older version %s. ServiceRadar upgrades first-party plugins by itself, so no downgrade is planned. "+
				"Set plugin_package_id to %q to follow it, or run with -replace on this resource to downgrade, which needs any secret parameters again.", planned.Version().Value(), current.ID().Value()))
	}
}

func refuseUnreadable(c *lifecycle.Change, err error) {
	c.Diags.AddAttributeError(assignment.PluginPackageID().At(), "Cannot read the plugin package", err.Error())
}

// Review also looks at params whose edit would send nothing, or a secret put there would pass in silence.
func (Hook) Review(ctx context.Context, c *lifecycle.Change) {
	warnOfKeptSecrets(c)
	if c.Destroys() || c.Updates() && !c.Rewrites && len(c.Changed) == 0 && assignment.Params().Attribute().Same(assignmentOf(c.Config).Params().OrDefault(), assignmentOf(c.Prior).Params().Raw()) {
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
	if err != nil && c.Updates() {
		// `terraform destroy` plans an update of a drifted object first, and an error here would stop it.
		c.Diags.AddAttributeWarning(assignment.PluginPackageID().At(), "Cannot read the plugin package",
			"The assignment can be destroyed, but not updated until its package can be read.\n\n"+err.Error())
	} else if err != nil {
		refuseUnreadable(c, err)
	}
	if planned.ID().Value() == "" || err != nil {
		return
	}
	if c.Creates() && !catalog.IsApproved(planned) {
		c.Diags.AddAttributeError(assignment.PluginPackageID().At(), "Plugin package is not approved", fmt.Sprintf(
			"Version %s of %s is %s, and ServiceRadar assigns only approved packages. Nothing was changed.", planned.Version().Value(), planned.PluginID().Value(), planned.Status().Value()))
	}
	if c.Replacement != nil {
		refuseRival(ctx, c, planned)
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
		held := paramsOf(object)
		guardNestedSecrets(c, schema, held)
		params = schema.withUnseenOf(params, held, paramsOf(c.Prior))
	}
	for key, value := range paramsOf(w.Call.Values) {
		if _, isMaterial := w.Call.Material[key]; isMaterial {
			params[key] = value
		}
	}
	w.Call.Values = assignmentOf(maps.Clone(w.Call.Values)).SetParams(types.StringValue(family.Document(params))).Record()
}

// sendMissingKeys plans an update for a newly written key that the server lacks, even one whose value is blank or the
// default: nothing adds defaults on the way to the agent.
func sendMissingKeys(ctx context.Context, c *lifecycle.Change) {
	written := func(values family.Record) map[string]any {
		return valuesByID(parseObject(family.ComposedJSON(assignmentOf(values).Params().Value())))
	}
	lacksKey := func(values family.Record) bool {
		held := written(values)
		count := len(held)
		maps.Copy(held, written(c.Planned))
		return len(held) > count
	}
	if assignmentOf(c.Planned).Params().Raw().Equal(assignmentOf(c.Prior).Params().Raw()) || !lacksKey(c.Prior) {
		return
	}
	if held, err := c.Store.Get(ctx, c.Family, c.Prior); err != nil || lacksKey(held) {
		c.Changed = append(c.Changed, assignment.Params().Name())
	}
}

// Normalizer holds the packages of the assignments being compared, by ID. One that could not be read is missing.
type Normalizer map[string]family.Record

// Fetch does not fail: an assignment must be read and destroyed even when its package cannot be.
func (Normalizer) Fetch(ctx context.Context, store *remote.Store, values ...family.Record) lifecycle.Normalizer {
	packages := Normalizer{}
	for _, each := range values {
		if found, err := packageOf(ctx, store, each); err == nil {
			packages[packageIDOf(each)] = found.Record()
		}
	}
	return packages
}

// NormalizeConfig implements lifecycle.Normalizer.
func (n Normalizer) NormalizeConfig(values family.Record) family.Record {
	if !family.Known(assignmentOf(values).Params().Raw()) {
		return values
	}
	found, declared := views.PluginPackageOf(n[packageIDOf(values)]), maps.Clone(values)
	if found.ID().Value() != "" {
		assignmentOf(declared).SetPluginID(types.StringValue(found.PluginID().Value())) // a create does not send it, but clashes on it
	}
	assignmentOf(declared).SetParams(types.StringValue(schemaOf(found).declared(paramsOf(values))))
	return declared
}

// NormalizeRemote implements lifecycle.Normalizer. Without its package, the server's defaults cannot be told from a person's
// edits, but an assignment that has not been written since it was last seen has neither.
func (n Normalizer) NormalizeRemote(object, known family.Record) family.Record {
	_, readable := n[packageIDOf(object)]
	if at := assignmentOf(known).UpdatedAt().Raw(); !readable && family.Known(at) && at.Equal(assignmentOf(object).UpdatedAt().Raw()) {
		object = maps.Clone(object)
		assignmentOf(object).SetParams(assignmentOf(known).Params().Raw())
	}
	return n.NormalizeConfig(object)
}
