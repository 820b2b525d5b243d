package reference

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	tfjson "github.com/hashicorp/terraform-json"
	"github.com/hashicorp/terraform-plugin-framework/providerserver"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
	"github.com/zclconf/go-cty/cty"

	"github.com/serviceradar/terraform-provider-serviceradar/provider"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/lifecycle"
)

// documented is the provider with the keys of its strict arguments, which Terraform sees as dynamic.
type documented struct{ *provider.Provider }

func (d documented) Resources(ctx context.Context) (all []func() resource.Resource) {
	for _, build := range d.Provider.Resources(ctx) {
		all = append(all, func() resource.Resource { return nestedResource{build().(*lifecycle.Resource)} })
	}
	return all
}

type nestedResource struct{ *lifecycle.Resource }

func (r nestedResource) Schema(_ context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	resp.Schema = r.NestedSchema()
}

// Schema is what `terraform providers schema -json` would print for the documented provider, made without a CLI.
func Schema(ctx context.Context) (*tfjson.ProviderSchema, error) {
	server := providerserver.NewProtocol6(documented{&provider.Provider{}})()
	served, err := server.GetProviderSchema(ctx, &tfprotov6.GetProviderSchemaRequest{})
	if err != nil {
		return nil, err
	}
	identities, err := server.GetResourceIdentitySchemas(ctx, &tfprotov6.GetResourceIdentitySchemasRequest{})
	if err != nil {
		return nil, err
	}
	var c converter
	for _, problem := range append(served.Diagnostics, identities.Diagnostics...) {
		c.err = errors.Join(c.err, fmt.Errorf("%s: %s", problem.Summary, problem.Detail))
	}
	if c.err != nil {
		return nil, c.err
	}
	schema := &tfjson.ProviderSchema{
		ConfigSchema:             c.schema(served.Provider),
		ResourceSchemas:          each(served.ResourceSchemas, c.schema),
		DataSourceSchemas:        each(served.DataSourceSchemas, c.schema),
		EphemeralResourceSchemas: each(served.EphemeralResourceSchemas, c.schema),
		ListResourceSchemas:      each(served.ListResourceSchemas, c.schema),
		ResourceIdentitySchemas:  each(identities.IdentitySchemas, c.identity),
		Functions:                each(served.Functions, c.function),
		ActionSchemas: each(served.ActionSchemas, func(action *tfprotov6.ActionSchema) *tfjson.ActionSchema {
			return &tfjson.ActionSchema{Block: c.block(action.Schema.Block)}
		}),
	}
	return schema, c.err
}

func each[From, To any](values map[string]From, convert func(From) To) map[string]To {
	converted := map[string]To{}
	for name, value := range values {
		converted[name] = convert(value)
	}
	return converted
}

// converter turns the plugin protocol's schemas into the CLI's, and gathers the errors.
type converter struct{ err error }

// nestingModes serves blocks and nested attributes, which number their modes alike.
var nestingModes = map[int32]tfjson.SchemaNestingMode{
	1: tfjson.SchemaNestingModeSingle, 2: tfjson.SchemaNestingModeList, 3: tfjson.SchemaNestingModeSet, 4: tfjson.SchemaNestingModeMap,
}

func (c *converter) schema(schema *tfprotov6.Schema) *tfjson.Schema {
	return &tfjson.Schema{Version: uint64(schema.Version), Block: c.block(schema.Block)}
}

func (c *converter) block(block *tfprotov6.SchemaBlock) *tfjson.SchemaBlock {
	nested := map[string]*tfjson.SchemaBlockType{}
	for _, child := range block.BlockTypes {
		nested[child.TypeName] = &tfjson.SchemaBlockType{NestingMode: nestingModes[int32(child.Nesting)], Block: c.block(child.Block)}
	}
	return &tfjson.SchemaBlock{
		Attributes:   c.attributes(block.Attributes),
		NestedBlocks: nested,
		Description:  block.Description,
		Deprecated:   block.Deprecated,
	}
}

func (c *converter) attributes(attributes []*tfprotov6.SchemaAttribute) map[string]*tfjson.SchemaAttribute {
	converted := map[string]*tfjson.SchemaAttribute{}
	for _, from := range attributes {
		to := &tfjson.SchemaAttribute{
			Description: from.Description,
			Deprecated:  from.Deprecated,
			Sensitive:   from.Sensitive,
			WriteOnly:   from.WriteOnly,
			Required:    from.Required,
			Optional:    from.Optional,
			Computed:    from.Computed,
		}
		if nested := from.NestedType; nested != nil {
			to.AttributeNestedType = &tfjson.SchemaNestedAttributeType{
				NestingMode: nestingModes[int32(nested.Nesting)],
				Attributes:  c.attributes(nested.Attributes),
			}
		} else {
			to.AttributeType = c.valueType(from.Type)
		}
		converted[from.Name] = to
	}
	return converted
}

func (c *converter) identity(identity *tfprotov6.ResourceIdentitySchema) *tfjson.IdentitySchema {
	attributes := map[string]*tfjson.IdentityAttribute{}
	for _, from := range identity.IdentityAttributes {
		attributes[from.Name] = &tfjson.IdentityAttribute{
			IdentityType:      c.valueType(from.Type),
			Description:       from.Description,
			RequiredForImport: from.RequiredForImport,
			OptionalForImport: from.OptionalForImport,
		}
	}
	return &tfjson.IdentitySchema{Version: uint64(identity.Version), Attributes: attributes}
}

// valueType relies on the two libraries writing a type as the same JSON.
func (c *converter) valueType(from tftypes.Type) (to cty.Type) {
	text, err := json.Marshal(from)
	c.err = errors.Join(c.err, err, json.Unmarshal(text, &to))
	return to
}

func (c *converter) function(f *tfprotov6.Function) *tfjson.FunctionSignature {
	signature := &tfjson.FunctionSignature{Summary: f.Summary, Description: f.Description, ReturnType: c.valueType(f.Return.Type)}
	for _, parameter := range f.Parameters {
		signature.Parameters = append(signature.Parameters, &tfjson.FunctionParameter{
			Name:        parameter.Name,
			Description: parameter.Description,
			Type:        c.valueType(parameter.Type),
		})
	}
	return signature
}
