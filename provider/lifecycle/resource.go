package lifecycle

import (
	"context"
	"sync"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/records"
)

// Run is what a configured provider hands to its resources.
type Run interface {
	PartsOf(*family.Family) *Parts
}

// Resource is the resource, and the list resource, of any family.
type Resource struct {
	*definition
	parts *Parts // nil until the provider is configured
}

// definition is what all of a family's Resource values share. The framework makes a Resource for each request.
type definition struct {
	// offline has no Store, and serves the calls that can come before the provider is configured.
	offline *Parts
	// nested has every key of every argument, as the reference shows them. In schema, the strict arguments are dynamic.
	nested  func() schema.Schema
	schema  func() schema.Schema
	adapter func() *records.Adapter
}

var (
	_ resource.ResourceWithConfigure      = (*Resource)(nil)
	_ resource.ResourceWithIdentity       = (*Resource)(nil)
	_ resource.ResourceWithImportState    = (*Resource)(nil)
	_ resource.ResourceWithModifyPlan     = (*Resource)(nil)
	_ resource.ResourceWithValidateConfig = (*Resource)(nil)
)

// Define returns a family's constructor. The parts need no Store: they serve only the schema and validation.
func Define(offline *Parts) func() *Resource {
	d := &definition{offline: offline}
	d.nested = sync.OnceValue(func() schema.Schema {
		s := offline.Family.ResourceSchema(context.Background())
		s.Version = offline.Family.StateVersion
		s.Blocks = map[string]schema.Block{timeoutsBlock: timeoutsSchema()}
		for _, overlay := range offline.Overlays {
			overlay.Schema(&s)
		}
		return s
	})
	strict := strictArguments(offline.Family)
	d.schema = sync.OnceValue(func() schema.Schema { return withDynamic(d.nested(), strict) })
	d.adapter = sync.OnceValue(func() *records.Adapter { return records.NewAdapter(d.schema(), strict) })
	return func() *Resource { return &Resource{definition: d} }
}

// Metadata implements resource.Resource.
func (r *Resource) Metadata(_ context.Context, _ resource.MetadataRequest, resp *resource.MetadataResponse) {
	resp.TypeName = r.offline.Family.TypeName()
}

// Schema implements resource.Resource.
func (r *Resource) Schema(_ context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	resp.Schema = withWholeNumbers(r.schema())
}

// Configure implements resource.ResourceWithConfigure.
func (r *Resource) Configure(_ context.Context, req resource.ConfigureRequest, _ *resource.ConfigureResponse) {
	if run, ok := req.ProviderData.(Run); ok {
		r.parts = run.PartsOf(r.offline.Family)
	}
}

// ValidateConfig checks the strict arguments, and the rules that span attributes.
func (r *Resource) ValidateConfig(ctx context.Context, req resource.ValidateConfigRequest, resp *resource.ValidateConfigResponse) {
	c := &Change{Parts: r.offline, Diags: &resp.Diagnostics}
	c.Config = r.adapter().Validate(ctx, req.Config.Raw, c.Diags)
	for _, overlay := range c.Overlays {
		if rules, ok := overlay.(Validator); ok {
			rules.Validate(c)
		}
	}
}

// Configured returns its first argument, and adds an error if that is false: the provider's Configure has not run.
func Configured(configured bool, diags *diag.Diagnostics) bool {
	if !configured {
		diags.AddError("Provider not configured", "Terraform called the provider before its settings were known.")
	}
	return configured
}

// begin starts a change. When the provider is not configured, the change has an error.
func (r *Resource) begin(diags *diag.Diagnostics) *Change {
	Configured(r.parts != nil, diags)
	return &Change{Parts: r.parts, Private: PrivateState{}, Diags: diags}
}

// record converts a state or a plan.
func (r *Resource) record(ctx context.Context, c *Change, raw tftypes.Value) family.Record {
	return r.adapter().State(ctx, c.reveal(raw), c.Diags)
}

// config converts a configuration.
func (r *Resource) config(ctx context.Context, c *Change, raw tftypes.Value) family.Record {
	return r.adapter().Config(ctx, c.reveal(raw), c.Diags)
}

// save writes Change.State to raw, spelled as in before wherever it means the same. It sets the identity too, which
// even a CLI that stores none insists on getting.
func (r *Resource) save(ctx context.Context, c *Change, before tftypes.Value, raw *tftypes.Value, identity *tfsdk.ResourceIdentity) {
	state := r.adapter().Write(ctx, c.State, c.reveal(before), c.Diags)
	*raw = c.withholdAsIn(before, state)
	setIdentity(ctx, c.State, identity, c.Diags)
}

func setIdentity(ctx context.Context, values family.Record, identity *tfsdk.ResourceIdentity, diags *diag.Diagnostics) {
	if identity != nil {
		identity.Raw = records.Write(ctx, identity.Schema.Type(), values, diags)
	}
}
