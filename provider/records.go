package provider

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
)

func attributeTypes(object attr.Type) map[string]attr.Type {
	typed, _ := object.(attr.TypeWithAttributeTypes)
	return typed.AttributeTypes()
}

func reportBug(diags *diag.Diagnostics, err error) {
	if err != nil {
		diags.AddError("Cannot convert a value", "This is a bug in the provider: "+err.Error())
	}
}

// recordOf reads a configuration, plan or state. It returns nil for a null one.
func recordOf(ctx context.Context, object attr.Type, raw tftypes.Value, diags *diag.Diagnostics) family.Record {
	if raw.IsNull() {
		return nil
	}
	var members map[string]tftypes.Value
	reportBug(diags, raw.As(&members))
	record := make(family.Record, len(members))
	for name, attributeType := range attributeTypes(object) {
		value, err := attributeType.ValueFromTerraform(ctx, members[name])
		reportBug(diags, err)
		record[name] = value
	}
	return record
}

// rawOf writes a record. What it lacks is null, and what the type lacks is dropped.
func rawOf(ctx context.Context, object attr.Type, record family.Record, diags *diag.Diagnostics) tftypes.Value {
	members := map[string]tftypes.Value{}
	for name, attributeType := range attributeTypes(object) {
		if family.Null(record[name]) {
			members[name] = tftypes.NewValue(attributeType.TerraformType(ctx), nil)
			continue
		}
		value, err := record[name].ToTerraformValue(ctx)
		reportBug(diags, err)
		members[name] = value
	}
	return tftypes.NewValue(object.TerraformType(ctx), members)
}

// listOf turns records into a list of objects.
func listOf(ctx context.Context, object attr.Type, records []family.Record, diags *diag.Diagnostics) types.List {
	elements := make([]attr.Value, len(records))
	for i, record := range records {
		value, err := object.ValueFromTerraform(ctx, rawOf(ctx, object, record, diags))
		reportBug(diags, err)
		elements[i] = value
	}
	list, problems := types.ListValue(object, elements)
	diags.Append(problems...)
	return list
}

func unknownOf(ctx context.Context, t attr.Type) attr.Value {
	value, _ := t.ValueFromTerraform(ctx, tftypes.NewValue(t.TerraformType(ctx), tftypes.UnknownValue)) // every type has an unknown
	return value
}
