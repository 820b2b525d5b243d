package idempotency

import (
	"context"
	"fmt"
	"sync"

	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/lifecycle"
)

// KeyArgument is the argument with which a later run reconciles a lost create.
const KeyArgument = "idempotency_key"

var keyAttribute = &family.Attribute{
	Name:   KeyArgument,
	Type:   types.StringType,
	Mode:   family.Cleared,
	Limits: family.Limits{Format: family.FormatUUID},
}

// keyOf returns the configured idempotency key in lower case; "" for none.
func keyOf(values family.Record) string {
	key, _ := keyAttribute.Canonical(values[KeyArgument]).(types.String)
	return key.ValueString()
}

// Keyed creates with an Idempotency-Key.
type Keyed struct {
	Base
	// replayable maps the ID of each object that a create with a configured key has returned, to that create's state entry.
	replayable sync.Map
	// keyOwners maps each configured key to the ID of the live object whose state has it.
	keyOwners sync.Map
}

// Schema adds idempotency_key.
func (k *Keyed) Schema(s *schema.Schema) {
	s.Attributes[KeyArgument] = schema.StringAttribute{
		Optional:   true,
		Validators: []validator.String{keyAttribute.Limits},
		MarkdownDescription: "A UUID of your choosing, different for each resource, with which a later run takes up a create " +
			"whose result was lost. Without it each run uses a random key. A replacement needs a new one.",
	}
}

// Plan keeps the key's spelling, and skips the delete of an object that a create of this run has just adopted: Terraform
// plans the delete of a deposed object during the apply.
func (k *Keyed) Plan(_ context.Context, c *lifecycle.Change) {
	if c.Destroys() {
		c.SkipDelete = k.replayedForAnother(c)
	} else if c.Updates() && keyAttribute.Same(c.Prior[KeyArgument], c.Planned[KeyArgument]) {
		c.KeepSpelling(KeyArgument)
	}
}

// replayedForAnother reports whether the object to be deleted was returned by another state entry's create in this run.
func (k *Keyed) replayedForAnother(c *lifecycle.Change) bool {
	entry, found := k.replayable.Load(c.Prior.Text(family.ID))
	return found && entry != c.Entry()
}

// Review refuses a create that would be answered with an object that is in state already.
func (k *Keyed) Review(ctx context.Context, c *lifecycle.Change) {
	k.Base.Review(ctx, c)
	key := keyOf(c.Planned)
	if !c.Creates() || key == "" {
		return
	}
	owner, inUse := k.keyOwners.Load(key)
	if c.Replacement != nil && keyOf(c.Replacement.Prior) == key {
		owner = c.Replacement.Prior.Text(family.ID)
		inUse = true
	}
	if !inUse {
		return
	}
	c.Diags.AddAttributeError(path.Root(KeyArgument), "The new "+c.Subject(c.Planned)+" needs a new idempotency_key", fmt.Sprintf(
		"The key belongs to %s %s, which still exists. "+
			"A create with it would return that very object, and a replacement could then delete it. Nothing was changed.\n\n"+
			"Set a new UUID, or remove the argument. To keep the object instead, use `terraform untaint ADDRESS` "+
			"if it is tainted, or a moved block if its address changed.", c.Family.Noun, owner))
}

// Observed notes which object a key belongs to.
func (k *Keyed) Observed(_ context.Context, c *lifecycle.Change, seen lifecycle.Observation) {
	if key := keyOf(c.State); key != "" && seen.Write == nil {
		k.keyOwners.Store(key, c.State.Text(family.ID))
	}
}

// Absent frees the key of an object that is gone.
func (k *Keyed) Absent(_ context.Context, c *lifecycle.Change) {
	k.keyOwners.CompareAndDelete(keyOf(c.Prior), c.Prior.Text(family.ID))
}

// WrapRemover implements Strategy. It keeps an object that a create of this run has adopted.
func (k *Keyed) WrapRemover(next lifecycle.Remover) lifecycle.Remover {
	return lifecycle.RemoverFunc(func(ctx context.Context, c *lifecycle.Change) error {
		unlock := k.locks.Lock(keyOf(c.Prior))
		defer unlock()
		if k.replayedForAnother(c) {
			// Failing would leave the old entry in state, and the next run would delete the live object.
			c.Diags.AddWarning("Kept "+c.Subject(c.Prior)+" instead of replacing it",
				"Its idempotency_key made the server answer the create with the existing object, so that was not deleted. "+
					"To really replace it, set a new key.")
			return nil
		}
		err := k.Base.WrapRemover(next).Remove(ctx, c)
		if err == nil {
			k.Absent(ctx, c)
		}
		return err
	})
}
