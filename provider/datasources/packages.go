package datasources

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/datasource/schema"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/families"
	"github.com/serviceradar/terraform-provider-serviceradar/gen/views"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/catalog"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/remote"
)

func packagesSource() dataSource {
	return readOnlyPluralSource(families.PluginPackage, order{
		description: "`plugin_id` and then from the lowest version to the highest",
		compare: func(xRow, yRow family.Record) int {
			x, y := views.PluginPackageOf(xRow), views.PluginPackageOf(yRow)
			return cmp.Or(cmp.Compare(x.PluginID().Value(), y.PluginID().Value()), catalog.CompareVersions(x, y))
		},
	})
}

// packageSource finds a package by its version, or else the highest approved one.
func packageSource() dataSource {
	return dataSource{name: families.PluginPackage.Name, schema: packageSchema, read: readPackage}
}

func packageSchema(ctx context.Context) schema.Schema {
	f := families.PluginPackage
	pluginID := views.PluginPackageOf(nil).PluginID().Name()
	version := views.PluginPackageOf(nil).Version().Name()
	attributes := resultAttributes(ctx, f)
	attributes[pluginID] = schema.StringAttribute{
		Required:            true,
		Validators:          []validator.String{family.Limits{NotBlank: true}},
		MarkdownDescription: attributes[pluginID].GetMarkdownDescription(),
	}
	attributes[version] = schema.StringAttribute{
		Optional:            true,
		Computed:            true,
		MarkdownDescription: "The version to find, whatever its status. Without it, the highest approved version.",
	}
	return schema.Schema{MarkdownDescription: "Finds one version of a plugin." + f.Caveats(), Attributes: attributes}
}

func readPackage(ctx context.Context, store *remote.Store, config family.Record) (results, error) {
	pluginID := views.PluginPackageOf(config).PluginID().Value()
	version := views.PluginPackageOf(config).Version().Value()
	packages, err := catalog.Packages(ctx, store, pluginID)
	if err != nil {
		return results{}, err
	}
	slices.SortFunc(packages, func(x, y views.PluginPackage) int { return catalog.CompareVersions(y, x) })

	wanted := "approved version"
	isWanted := catalog.IsApproved
	if version != "" {
		wanted = "version " + version
		isWanted = func(p views.PluginPackage) bool { return p.Version().Value() == version }
	}
	var others []string
	for _, candidate := range packages {
		if isWanted(candidate) {
			return results{values: candidate.Record()}, nil
		}
		others = append(others, fmt.Sprintf("%s (%s)", candidate.Version().Value(), candidate.Status().Value()))
	}
	held := cmp.Or(strings.Join(others, ", "), "none at all")
	return results{}, fmt.Errorf("the server has no %s of the plugin %q; it has: %s", wanted, pluginID, held)
}
