package hooks

import (
	"context"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/families"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/remote"
)

// packageSource describes only as much of the data source as an export needs in order to write its block.
var packageSource = &family.Family{Name: "plugin_package", Traits: family.Traits{FindBy: []string{"plugin_id", "version"}}}

// Lookup returns an object that values refer to and that no resource manages, with the data source that finds it
// by its FindBy. The source is nil when there is none.
func Lookup(ctx context.Context, store *remote.Store, f *family.Family, values family.Record) (source *family.Family, object family.Record, err error) {
	if f != families.PluginAssignment {
		return nil, nil, nil
	}
	found, err := packageOf(ctx, store, values)
	if err != nil || found.Id == "" {
		return nil, nil, err
	}
	object = families.PluginPackageRecord(found)
	delete(object, "name") // every version has the same, so the label comes from FindBy
	return packageSource, object, nil
}
