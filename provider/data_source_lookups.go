package provider

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/datasource/schema"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/api"
	"github.com/serviceradar/terraform-provider-serviceradar/gen/datasources"
	"github.com/serviceradar/terraform-provider-serviceradar/gen/families"
	"github.com/serviceradar/terraform-provider-serviceradar/gen/views"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/catalog"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/records"
)

var agentsSource = dataSource{
	name: "agents",
	schema: func(ctx context.Context) schema.Schema {
		return schema.Schema{
			MarkdownDescription: "Lists the enrolled agents. A list that reaches the server's cap of 1000 is an error." + family.Traits{MayBeMissing: true}.Caveats(),
			Attributes:          map[string]schema.Attribute{items: itemsOf("The agents, ordered by `uid`.", datasources.AgentsDataSourceSchema(ctx).Attributes)},
		}
	},
	read: func(ctx context.Context, r *run, _ family.Record) (results, error) {
		agents, err := catalog.Agents(ctx, r.store)
		slices.SortFunc(agents, func(x, y api.Agent) int { return cmp.Compare(x.Uid, y.Uid) })
		rows := make([]family.Record, len(agents))
		for i, agent := range agents {
			rows[i] = families.AgentRecord(agent)
		}
		return results{lists: map[string][]family.Record{items: rows}}, err
	},
}

var permissionsSource = dataSource{
	name: "permissions",
	schema: func(ctx context.Context) schema.Schema {
		item := datasources.PermissionsDataSourceSchema(ctx).Attributes
		item["section"] = schema.StringAttribute{Computed: true, MarkdownDescription: "The part of the catalog that it stands in."}
		return schema.Schema{
			MarkdownDescription: "Lists the permissions that a role profile can hold." + families.RoleProfile.Caveats(),
			Attributes: map[string]schema.Attribute{
				items:  itemsOf("The permissions, ordered by `key`.", item),
				"keys": schema.SetAttribute{Computed: true, ElementType: types.StringType, MarkdownDescription: "Every permission's key."},
			},
		}
	},
	read: func(ctx context.Context, r *run, _ family.Record) (results, error) {
		sections, err := catalog.Permissions(ctx, r.store)
		var rows []family.Record
		for _, section := range sections {
			for _, permission := range section.Permissions {
				rows = append(rows, records.Merged(families.PermissionRecord(permission), family.Record{"section": types.StringValue(section.Section)}))
			}
		}
		key := func(row family.Record) family.Text { return views.PermissionOf(row).Key() }
		slices.SortStableFunc(rows, func(x, y family.Record) int { return cmp.Compare(key(x).Value(), key(y).Value()) })
		keys := make([]attr.Value, len(rows))
		for i, row := range rows {
			keys[i] = key(row).Raw()
		}
		return results{
			values: family.Record{"keys": types.SetValueMust(types.StringType, slices.CompactFunc(keys, attr.Value.Equal))},
			lists:  map[string][]family.Record{items: rows},
		}, err
	},
}

var packageSource = dataSource{
	name: "plugin_package",
	schema: func(ctx context.Context) schema.Schema {
		s := datasources.PluginPackageDataSourceSchema(ctx)
		s.MarkdownDescription = "Finds one version of a plugin." + family.Traits{MayBeMissing: true}.Caveats()
		pluginID, version := views.PluginPackageOf(nil).PluginID().Name(), views.PluginPackageOf(nil).Version().Name()
		s.Attributes[pluginID] = schema.StringAttribute{
			Required: true, Validators: []validator.String{family.Limits{NotBlank: true}},
			MarkdownDescription: s.Attributes[pluginID].GetMarkdownDescription(),
		}
		s.Attributes[version] = schema.StringAttribute{
			Optional: true, Computed: true,
			MarkdownDescription: "The version to find, whatever its status. Without it, the highest approved version.",
		}
		return s
	},
	read: func(ctx context.Context, r *run, config family.Record) (results, error) {
		wanted := views.PluginPackageOf(config)
		pluginID, version := strings.TrimSpace(wanted.PluginID().Value()), strings.TrimSpace(wanted.Version().Value())
		packages, err := catalog.Packages(ctx, r.store, pluginID, "")
		if err != nil {
			return results{}, err
		}
		slices.SortFunc(packages, func(x, y api.PluginPackage) int { return catalog.CompareVersions(y, x) })
		var others []string
		for _, candidate := range packages {
			if candidate.Version == version || version == "" && candidate.Status == api.PluginPackageStatusApproved {
				return results{values: families.PluginPackageRecord(candidate)}, nil
			}
			others = append(others, fmt.Sprintf("%s (%s)", candidate.Version, candidate.Status))
		}
		missing := "approved version"
		if version != "" {
			missing = "version " + version
		}
		return results{}, fmt.Errorf("the server has no %s of the plugin %q; it has: %s", missing, pluginID, cmp.Or(strings.Join(others, ", "), "none at all"))
	},
}

var packageStatuses = family.Limits{Enum: []string{
	string(api.PluginPackageStatusStaged), string(api.PluginPackageStatusApproved), string(api.PluginPackageStatusDenied), string(api.PluginPackageStatusRevoked),
}}

var packagesSource = dataSource{
	name: "plugin_packages",
	schema: func(ctx context.Context) schema.Schema {
		fields := views.PluginPackageOf(nil)
		return schema.Schema{
			MarkdownDescription: "Lists the installed plugin packages. A list that reaches the server's cap of 500 is an error." + family.Traits{MayBeMissing: true}.Caveats(),
			Attributes: map[string]schema.Attribute{
				fields.PluginID().Name(): schema.StringAttribute{Optional: true, MarkdownDescription: "Lists only the packages of this plugin."},
				fields.Status().Name(): schema.StringAttribute{
					Optional: true, Validators: []validator.String{packageStatuses},
					MarkdownDescription: "Lists only the packages with this status: `" + strings.Join(packageStatuses.Enum, "`, `") + "`.",
				},
				items: itemsOf("The packages, ordered by `plugin_id` and then from the lowest version to the highest.", datasources.PluginPackageDataSourceSchema(ctx).Attributes),
			},
		}
	},
	read: func(ctx context.Context, r *run, config family.Record) (results, error) {
		wanted := views.PluginPackageOf(config)
		pluginID, status := strings.TrimSpace(wanted.PluginID().Value()), packageStatuses.Clean(wanted.Status().Value())
		packages, err := catalog.Packages(ctx, r.store, pluginID, status)
		slices.SortFunc(packages, func(x, y api.PluginPackage) int {
			return cmp.Or(cmp.Compare(x.PluginId, y.PluginId), catalog.CompareVersions(x, y))
		})
		rows := make([]family.Record, len(packages))
		for i, found := range packages {
			rows[i] = families.PluginPackageRecord(found)
		}
		return results{lists: map[string][]family.Record{items: rows}}, err
	},
}
