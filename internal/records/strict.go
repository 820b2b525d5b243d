package records

import (
	"context"
	"maps"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
)

// Adapter converts a resource whose strict arguments are dynamic attributes. Terraform drops a key that a nested
// attribute lacks before any provider sees it; a dynamic one arrives as it was written.
type Adapter struct {
	// Strict holds the arguments that are dynamic.
	Strict []*family.Attribute

	types    map[string]attr.Type // of all other attributes
	computed map[string]bool
	object   tftypes.Type
}

// NewAdapter takes a schema in which the strict arguments are dynamic.
func NewAdapter(s schema.Schema, strict []*family.Attribute) *Adapter {
	d := &Adapter{
		Strict:   strict,
		types:    maps.Clone(attributeTypes(s.Type())),
		computed: map[string]bool{},
		object:   s.Type().TerraformType(context.Background()),
	}
	for _, a := range strict {
		delete(d.types, a.Name)
		d.computed[a.Name] = s.Attributes[a.Name].IsComputed()
	}
	return d
}

// Type is the resource's type in the plugin protocol.
func (d *Adapter) Type() tftypes.Type { return d.object }

// Config reads a configuration. It is nil for a null one.
func (d *Adapter) Config(ctx context.Context, raw tftypes.Value, diags *diag.Diagnostics) family.Record {
	return d.read(ctx, raw, diags, Parse)
}

// Validate is Config that reports what is wrong in the strict arguments.
func (d *Adapter) Validate(ctx context.Context, raw tftypes.Value, diags *diag.Diagnostics) family.Record {
	// The schema reports any other argument that cannot be converted, such as a fraction in a WholeNumberType.
	var reportedBySchema diag.Diagnostics
	return d.read(ctx, raw, &reportedBySchema, func(a *family.Attribute, written tftypes.Value) attr.Value {
		return Validate(a, written, path.Root(a.Name), diags)
	})
}

// State reads a state or a plan, in which a strict argument that is left out stands for its default.
func (d *Adapter) State(ctx context.Context, raw tftypes.Value, diags *diag.Diagnostics) family.Record {
	return d.read(ctx, raw, diags, parseOrDefault)
}

func parseOrDefault(a *family.Attribute, written tftypes.Value) attr.Value {
	if written.IsNull() && a.Mode == family.Defaulted {
		return a.Default
	}
	return Parse(a, written)
}

// parseFunc converts one strict argument.
type parseFunc func(*family.Attribute, tftypes.Value) attr.Value

func (d *Adapter) read(ctx context.Context, raw tftypes.Value, diags *diag.Diagnostics, parse parseFunc) family.Record {
	record := read(ctx, d.types, raw, diags)
	if record == nil {
		return nil
	}
	members := Entries(raw)
	for _, a := range d.Strict {
		record[a.Name] = parse(a, members[a.Name])
	}
	return record
}

// Write converts a record, and lays its strict arguments over those of before, which may be the zero value.
func (d *Adapter) Write(ctx context.Context, record family.Record, before tftypes.Value, diags *diag.Diagnostics) tftypes.Value {
	members := write(ctx, d.types, record, diags)
	written := Entries(before)
	for _, a := range d.Strict {
		was, found := written[a.Name]
		switch {
		case !was.IsFullyKnown():
			members[a.Name] = render(a, record[a.Name], dynamicNull)
		case found && was.IsNull() && standsFor(a, was, record[a.Name]):
			members[a.Name] = was
		default:
			members[a.Name] = render(a, record[a.Name], was)
		}
	}
	return tftypes.NewValue(d.object, members)
}

// standsFor reports whether a value is what a null means: nothing at all, or the argument's default.
func standsFor(a *family.Attribute, null tftypes.Value, value attr.Value) bool {
	return family.Null(value) || parseOrDefault(a, null).Equal(value)
}

// Blank is the prior value that an import is written over. It has a null for each argument whose default is not an
// empty object, so that Write leaves such an argument out while it is at its default.
func (d *Adapter) Blank() tftypes.Value {
	members := map[string]tftypes.Value{}
	for _, a := range d.Strict {
		if len(Entries(render(a, a.Default, dynamicNull))) > 0 {
			members[a.Name] = dynamicNull
		}
	}
	return mapOrObject(members, dynamicNull)
}
