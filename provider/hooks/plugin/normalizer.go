package plugin

import (
	"context"
	"maps"

	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/views"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/remote"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/lifecycle"
)

// Normalizer holds the packages of the assignments being compared, by ID. One that could not be read is missing.
type Normalizer map[string]family.Record

// Fetch reads the packages. It does not fail: an assignment must be read and destroyed even when its package cannot be.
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
	found := views.PluginPackageOf(n[packageIDOf(values)])
	normalized := maps.Clone(values)
	if found.ID().Value() != "" {
		// A create does not send plugin_id, but clashes on it.
		assignmentOf(normalized).SetPluginID(types.StringValue(found.PluginID().Value()))
	}
	assignmentOf(normalized).SetParams(types.StringValue(schemaOf(found).normalized(paramsOf(values))))
	return normalized
}

// NormalizeRemote implements lifecycle.Normalizer. Without its package, the server's defaults cannot be told from a person's
// edits, but an assignment that has not been written since it was last seen has neither.
func (n Normalizer) NormalizeRemote(object, known family.Record) family.Record {
	_, hasPackage := n[packageIDOf(object)]
	lastSeen := assignmentOf(known).UpdatedAt().Raw()
	unchanged := family.Known(lastSeen) && lastSeen.Equal(assignmentOf(object).UpdatedAt().Raw())
	if !hasPackage && unchanged {
		object = maps.Clone(object)
		assignmentOf(object).SetParams(assignmentOf(known).Params().Raw())
	}
	return n.NormalizeConfig(object)
}
