package provider

import (
	"context"
	"fmt"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/hooks"
)

// lifecycle is the resource, and the list resource, of any family.
type lifecycle struct {
	*run
	family *family.Family
	shape  func() shape
}

var (
	_ resource.ResourceWithConfigure      = (*lifecycle)(nil)
	_ resource.ResourceWithIdentity       = (*lifecycle)(nil)
	_ resource.ResourceWithImportState    = (*lifecycle)(nil)
	_ resource.ResourceWithModifyPlan     = (*lifecycle)(nil)
	_ resource.ResourceWithValidateConfig = (*lifecycle)(nil)
)

func (r *lifecycle) Metadata(_ context.Context, _ resource.MetadataRequest, resp *resource.MetadataResponse) {
	resp.TypeName = r.family.TypeName()
}

func (r *lifecycle) Configure(_ context.Context, req resource.ConfigureRequest, _ *resource.ConfigureResponse) {
	r.run, _ = req.ProviderData.(*run)
}

func (r *lifecycle) record(ctx context.Context, raw tftypes.Value, diags *diag.Diagnostics) family.Record {
	return recordOf(ctx, r.shape().object, raw, diags)
}

// save sets the identity too. CLIs that store none still insist on getting it.
func (r *lifecycle) save(ctx context.Context, values family.Record, raw *tftypes.Value, identity *tfsdk.ResourceIdentity, diags *diag.Diagnostics) {
	*raw = rawOf(ctx, r.shape().object, values, diags)
	identify(ctx, values, identity, diags)
}

func identify(ctx context.Context, values family.Record, identity *tfsdk.ResourceIdentity, diags *diag.Diagnostics) {
	if identity != nil {
		identity.Raw = rawOf(ctx, identity.Schema.Type(), values, diags)
	}
}

// subject names an object in a message.
func (r *lifecycle) subject(values family.Record) string {
	if title := r.family.Title(values); title != "" {
		return fmt.Sprintf("%s %q", r.family.Noun, title)
	}
	return r.family.Noun + " " + values.Text(family.ID)
}

// differing names the attributes, of those given, that mean something else in x than in y.
func (r *lifecycle) differing(ctx context.Context, x, y family.Record, names []string) ([]string, error) {
	x, err := hooks.Declared(ctx, r.store, r.family, x)
	if err != nil {
		return nil, err
	}
	if y, err = hooks.Declared(ctx, r.store, r.family, y); err != nil {
		return nil, err
	}
	var different []string
	for _, name := range names {
		if !r.family.Attribute(name).Same(x[name], y[name]) {
			different = append(different, name)
		}
	}
	return different, nil
}

// leftAlone reports whether a value asks the server to keep what it has.
func leftAlone(a *family.Attribute, values family.Record) bool {
	return a.Mode == family.LeftAlone && family.Null(a.Canonical(values[a.Name]))
}
