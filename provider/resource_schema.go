package provider

import (
	"context"
	"fmt"
	"sync"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/identityschema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/booldefault"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
)

// The attributes that overlays add. The server knows none of them.
const (
	deletionProtection = "deletion_protection"
	idempotencyKey     = "idempotency_key"
	rotatedOutside     = "rotated_outside_terraform"
	timeoutsBlock      = "timeouts"
)

// shape is a resource's schema and its type, which is costly to derive for every request.
type shape struct {
	schema schema.Schema
	object attr.Type
}

func shapeOf(f *family.Family) func() shape {
	return sync.OnceValue(func() shape {
		s := resourceSchema(context.Background(), f)
		return shape{s, s.Type()}
	})
}

// resourceSchema adds the overlays' attributes to the generated schema.
func resourceSchema(ctx context.Context, f *family.Family) schema.Schema {
	s := f.ResourceSchema(ctx)
	s.Attributes[deletionProtection] = schema.BoolAttribute{
		Optional: true, Computed: true, Default: booldefault.StaticBool(false),
		MarkdownDescription: "Refuse to destroy or replace the " + f.Noun + ", even once its block has been deleted. " +
			"Apply `false` first to lift it. Defaults to `false`.",
	}
	if f.Idempotent {
		s.Attributes[idempotencyKey] = schema.StringAttribute{
			Optional: true, Validators: []validator.String{keyAttribute.Limits},
			MarkdownDescription: "A UUID of your choosing, different for each resource, with which a later run takes up a create " +
				"whose result was lost. Without it each run uses a random key. A replacement needs a new one.",
		}
	}
	if f.Material != nil {
		// The specification's format has no way to say this.
		material, _ := s.Attributes[f.Material.WriteOnly()].(schema.MapAttribute)
		material.WriteOnly = true
		s.Attributes[f.Material.WriteOnly()] = material
	}
	if f.Rotate != nil {
		s.Attributes[rotatedOutside] = schema.BoolAttribute{Computed: true, MarkdownDescription: fmt.Sprintf(
			"Whether `%s` differs from what this state's own create, rotation or import left. Every plan then warns, until `%s` is raised.",
			f.Material.Marker, f.Material.Version())}
	}
	s.Blocks = map[string]schema.Block{timeoutsBlock: timeoutsSchema()}
	return s
}

func (r *lifecycle) Schema(_ context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	resp.Schema = r.shape().schema
}

func (r *lifecycle) IdentitySchema(_ context.Context, _ resource.IdentitySchemaRequest, resp *resource.IdentitySchemaResponse) {
	resp.IdentitySchema = identityschema.Schema{Attributes: map[string]identityschema.Attribute{
		family.ID: identityschema.StringAttribute{RequiredForImport: true, Description: "The " + r.family.Noun + "'s UUID."},
	}}
}
