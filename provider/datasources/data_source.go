package datasources

import (
	"context"
	"maps"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/datasource/schema"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/records"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/remote"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/lifecycle"
)

// itemsAttribute holds the objects of a data source that lists.
const itemsAttribute = "items"

// dataSource is any data source: a schema, and a function from its configuration to its results.
type dataSource struct {
	name     string
	schema   func(context.Context) schema.Schema
	validate func(config family.Record, diags *diag.Diagnostics) // optional
	read     func(ctx context.Context, store *remote.Store, config family.Record) (results, error)

	store *remote.Store // nil until the provider is configured
}

type results struct {
	values family.Record
	lists  map[string][]family.Record // for attributes that are lists of objects
}

func items(rows []family.Record) results {
	return results{lists: map[string][]family.Record{itemsAttribute: rows}}
}

var (
	_ datasource.DataSourceWithConfigure      = (*dataSource)(nil)
	_ datasource.DataSourceWithValidateConfig = (*dataSource)(nil)
)

func (d *dataSource) Metadata(_ context.Context, _ datasource.MetadataRequest, resp *datasource.MetadataResponse) {
	resp.TypeName = family.Prefix + d.name
}

func (d *dataSource) Schema(ctx context.Context, _ datasource.SchemaRequest, resp *datasource.SchemaResponse) {
	resp.Schema = d.schema(ctx)
}

func (d *dataSource) Configure(_ context.Context, req datasource.ConfigureRequest, _ *datasource.ConfigureResponse) {
	d.store, _ = req.ProviderData.(*remote.Store)
}

func (d *dataSource) ValidateConfig(ctx context.Context, req datasource.ValidateConfigRequest, resp *datasource.ValidateConfigResponse) {
	if d.validate == nil {
		return
	}
	config := records.Read(ctx, req.Config.Schema.Type(), req.Config.Raw, &resp.Diagnostics)
	d.validate(config, &resp.Diagnostics)
}

func (d *dataSource) Read(ctx context.Context, req datasource.ReadRequest, resp *datasource.ReadResponse) {
	object := req.Config.Schema.Type()
	diags := &resp.Diagnostics
	config := records.Read(ctx, object, req.Config.Raw, diags)
	if !lifecycle.Configured(d.store != nil, diags) || diags.HasError() {
		return
	}
	end := d.store.Activity.Begin()
	defer end()
	found, err := d.read(ctx, d.store, config)
	if err != nil {
		diags.AddError("Cannot read "+family.Prefix+d.name, err.Error())
		return
	}
	state := family.Record{}
	maps.Copy(state, found.values)
	for name, rows := range found.lists {
		state[name] = records.List(ctx, object, name, rows, diags)
	}
	// An argument keeps its spelling, unless it is an empty one for which a value was found.
	for name, value := range config {
		filledIn := value.Equal(types.StringValue("")) && state.Has(name)
		if !value.IsNull() && !filledIn {
			state[name] = value
		}
	}
	resp.State.Raw = records.Write(ctx, object, state, diags)
}

func computedText(description string) schema.StringAttribute {
	return schema.StringAttribute{Computed: true, MarkdownDescription: description}
}

// computedList nests computed attributes in a list.
func computedList(description string, attributes map[string]schema.Attribute) schema.ListNestedAttribute {
	return schema.ListNestedAttribute{
		Computed:            true,
		MarkdownDescription: description,
		NestedObject:        schema.NestedAttributeObject{Attributes: attributes},
	}
}
