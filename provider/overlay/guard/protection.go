// Package guard keeps objects from being lost. What is sure to be refused is refused at plan time, before anything else
// is destroyed, and a delete repeats each guard, since a tainted object reaches it with no destroy having been planned.
package guard

import (
	"context"
	"fmt"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/booldefault"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/lifecycle"
)

// ProtectionArgument is the argument that refuses a destroy.
const ProtectionArgument = "deletion_protection"

// ifTainted is the hint for a refusal in the delete itself. The plan did not refuse, so the object is probably tainted.
const ifTainted = "If the object is tainted and should stay, run `terraform untaint ADDRESS`."

// Protection is the overlay behind deletion_protection, and the Remover that honours it.
type Protection struct {
	lifecycle.Base
	Noun string
	Next lifecycle.Remover
}

// Schema adds deletion_protection.
func (p *Protection) Schema(s *schema.Schema) {
	s.Attributes[ProtectionArgument] = schema.BoolAttribute{
		Optional: true,
		Computed: true,
		Default:  booldefault.StaticBool(false),
		MarkdownDescription: "Refuse to destroy or replace the " + p.Noun + ", even once its block has been deleted. " +
			"Apply `false` first to lift it. Defaults to `false`.",
	}
}

// CompleteState implements lifecycle.Overlay.
func (p *Protection) CompleteState(state family.Record) {
	state[ProtectionArgument] = types.BoolValue(state.Bool(ProtectionArgument))
}

// Plan shows no change from null, which state that has not been refreshed can hold, to the default.
func (p *Protection) Plan(_ context.Context, c *lifecycle.Change) {
	if c.Updates() && family.Null(c.Config[ProtectionArgument]) && !c.Prior.Bool(ProtectionArgument) {
		c.Planned[ProtectionArgument] = c.Prior[ProtectionArgument]
	}
}

// Review refuses to destroy or replace a protected object, or one that this very plan protects.
func (p *Protection) Review(_ context.Context, c *lifecycle.Change) {
	object, verb := pendingDestroy(c)
	if object != nil && !c.IsRemnant() && isProtected(c, object) {
		refuseProtected(c, object, verb, "")
	}
}

// Remove implements lifecycle.Remover.
func (p *Protection) Remove(ctx context.Context, c *lifecycle.Change) error {
	if c.Prior.Bool(ProtectionArgument) && !c.IsRemnant() {
		refuseProtected(c, c.Prior, "destroy", ifTainted)
		return lifecycle.ErrReported
	}
	return p.Next.Remove(ctx, c)
}

// isProtected reports whether state or the plan protects an object.
func isProtected(c *lifecycle.Change, object family.Record) bool {
	return object.Bool(ProtectionArgument) || c.Planned.Bool(ProtectionArgument)
}

func refuseProtected(c *lifecycle.Change, object family.Record, verb, hint string) {
	c.Diags.AddError(fmt.Sprintf("Cannot %s protected %s", verb, c.Subject(object)),
		strings.TrimSpace("It has deletion_protection = true, and was not deleted. Apply deletion_protection = false on its own first, "+
			"putting the block back if you have deleted it; or stop managing the object with a removed block.\n\n"+hint))
}
