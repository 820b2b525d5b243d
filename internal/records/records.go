// Package records converts between the plugin protocol's values and family.Record.
package records

import (
	"context"
	"maps"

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
		diags.AddError("Cannot convert a value", "This is a bug in the provider: "+err.Error()+"\n\nPlease report it.")
	}
}

// Read converts a configuration, plan or state. It returns nil for a null one.
func Read(ctx context.Context, object attr.Type, raw tftypes.Value, diags *diag.Diagnostics) family.Record {
	return read(ctx, attributeTypes(object), raw, diags)
}

func read(ctx context.Context, kinds map[string]attr.Type, raw tftypes.Value, diags *diag.Diagnostics) family.Record {
	if raw.IsNull() {
		return nil
	}
	var members map[string]tftypes.Value
	reportBug(diags, raw.As(&members))
	record := make(family.Record, len(members))
	for name, attributeType := range kinds {
		value, err := attributeType.ValueFromTerraform(ctx, members[name])
		if err != nil {
			reportBug(diags, err)
			// A rule that spans attributes must not take the value for one that was left out.
			unknown := tftypes.NewValue(attributeType.TerraformType(ctx), tftypes.UnknownValue)
			value, _ = attributeType.ValueFromTerraform(ctx, unknown)
		}
		record[name] = value
	}
	return record
}

// Write converts a record. What the record lacks is null, and what the type lacks is dropped.
func Write(ctx context.Context, object attr.Type, record family.Record, diags *diag.Diagnostics) tftypes.Value {
	return tftypes.NewValue(object.TerraformType(ctx), write(ctx, attributeTypes(object), record, diags))
}

func write(ctx context.Context, kinds map[string]attr.Type, record family.Record, diags *diag.Diagnostics) map[string]tftypes.Value {
	members := map[string]tftypes.Value{}
	for name, attributeType := range kinds {
		if family.Null(record[name]) {
			members[name] = tftypes.NewValue(attributeType.TerraformType(ctx), nil)
			continue
		}
		value, err := record[name].ToTerraformValue(ctx)
		reportBug(diags, err)
		members[name] = value
	}
	return members
}

// List turns records into the value of an object's attribute that is a list of objects.
func List(ctx context.Context, object attr.Type, name string, rows []family.Record, diags *diag.Diagnostics) types.List {
	listType, _ := attributeTypes(object)[name].(attr.TypeWithElementType)
	element := listType.ElementType()
	elements := make([]attr.Value, len(rows))
	for i, row := range rows {
		value, err := element.ValueFromTerraform(ctx, Write(ctx, element, row, diags))
		reportBug(diags, err)
		elements[i] = value
	}
	result, problems := types.ListValue(element, elements)
	diags.Append(problems...)
	return result
}

// Merged is a copy of base with the changes laid over it.
func Merged(base, changes family.Record) family.Record {
	result := make(family.Record, len(base)+len(changes))
	maps.Copy(result, base)
	maps.Copy(result, changes)
	return result
}
