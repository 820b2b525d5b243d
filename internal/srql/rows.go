package srql

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"
	"github.com/zclconf/go-cty/cty/msgpack"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
)

// Value converts rows as jsondecode would, and gives each row that is an object a null for every key that only others have.
func Value(ctx context.Context, rows []json.RawMessage) (attr.Value, error) {
	values := make([]cty.Value, len(rows))
	columns := map[string]cty.Type{}
	for i, row := range rows {
		if family.IsTooDeep(string(row)) {
			return nil, fmt.Errorf("row %d is nested more than %d deep; leave that field out of the query", i+1, family.MaxJSONDepth)
		}
		var decoded ctyjson.SimpleJSONValue
		if err := decoded.UnmarshalJSON(row); err != nil {
			return nil, fmt.Errorf("row %d is not a value that Terraform can hold: %w", i+1, err)
		}
		values[i] = decoded.Value
		if !decoded.Type().IsObjectType() {
			continue
		}
		for key, kind := range decoded.Type().AttributeTypes() {
			if known, seen := columns[key]; !seen || known == cty.DynamicPseudoType {
				columns[key] = kind
			}
		}
	}
	for i, value := range values {
		if value.Type().IsObjectType() {
			values[i] = withColumns(value, columns)
		}
	}
	// The plugin protocol's encoding is the one form that both cty and the framework read.
	packed, err := msgpack.Marshal(cty.TupleVal(values), cty.DynamicPseudoType)
	if err != nil {
		return nil, fmt.Errorf("encoding the rows: %w", err)
	}
	raw, err := tfprotov6.DynamicValue{MsgPack: packed}.Unmarshal(tftypes.DynamicPseudoType)
	if err != nil {
		return nil, fmt.Errorf("decoding the rows: %w", err)
	}
	return types.DynamicType.ValueFromTerraform(ctx, raw)
}

// withColumns gives a null the type of its column, so that rows of plain values convert to a list or a map.
func withColumns(row cty.Value, columns map[string]cty.Type) cty.Value {
	given := row.AsValueMap()
	cells := make(map[string]cty.Value, len(columns))
	for key, kind := range columns {
		if cell, has := given[key]; has && !cell.IsNull() {
			cells[key] = cell
		} else {
			cells[key] = cty.NullVal(kind)
		}
	}
	return cty.ObjectVal(cells)
}
