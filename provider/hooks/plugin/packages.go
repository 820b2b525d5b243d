package plugin

import (
	"context"
	"maps"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/families"
	"github.com/serviceradar/terraform-provider-serviceradar/gen/views"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/catalog"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/remote"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/lifecycle"
)

func packageIDOf(values family.Record) string {
	return assignmentOf(values).PluginPackageID().Value()
}

// packageOf reads an assignment's package. It returns one with no member set while the ID is not known.
func packageOf(ctx context.Context, store *remote.Store, values family.Record) (views.PluginPackage, error) {
	if id := packageIDOf(values); id != "" {
		return catalog.Package(ctx, store, id)
	}
	return views.PluginPackageOf(nil), nil
}

func refuseUnreadable(c *lifecycle.Change, err error) {
	c.Diags.AddAttributeError(assignment.PluginPackageID().At(), "Cannot read the plugin package", err.Error())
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
