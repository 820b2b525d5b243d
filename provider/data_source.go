package provider

import (
	"context"
	"maps"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/datasource/schema"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/records"
)

const items = "items"

// dataSource is any data source: a schema, and a function from its configuration to its results.
type dataSource struct {
	name     string
	schema   func(context.Context) schema.Schema
	validate func(config family.Record, diags *diag.Diagnostics) // optional
	read     func(ctx context.Context, r *run, config family.Record) (results, error)

	run *run
}

type results struct {
	values family.Record
	lists  map[string][]family.Record // for attributes that are lists of objects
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
	d.run, _ = req.ProviderData.(*run)
}

func (d *dataSource) ValidateConfig(ctx context.Context, req datasource.ValidateConfigRequest, resp *datasource.ValidateConfigResponse) {
	if d.validate != nil {
		d.validate(records.Read(ctx, req.Config.Schema.Type(), req.Config.Raw, &resp.Diagnostics), &resp.Diagnostics)
	}
}

func (d *dataSource) Read(ctx context.Context, req datasource.ReadRequest, resp *datasource.ReadResponse) {
	object, diags := req.Config.Schema.Type(), &resp.Diagnostics
	config := records.Read(ctx, object, req.Config.Raw, diags)
	if !requireRun(d.run, diags) || diags.HasError() {
		return
	}
	found, err := d.read(ctx, d.run, config)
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
		if !value.IsNull() && (!value.Equal(types.StringValue("")) || !state.Has(name)) {
			state[name] = value
		}
	}
	resp.State.Raw = records.Write(ctx, object, state, diags)
}

// itemsOf nests computed attributes in a list.
func itemsOf(description string, attributes map[string]schema.Attribute) schema.ListNestedAttribute {
	return schema.ListNestedAttribute{Computed: true, MarkdownDescription: description, NestedObject: schema.NestedAttributeObject{Attributes: attributes}}
}
