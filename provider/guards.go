package provider

import (
	"context"
	"fmt"
	"maps"
	"sync"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/client"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
)

// doomed is what the guards need to know of an object that is to be destroyed or replaced.
type doomed struct {
	ID        string `json:"id"`
	Subject   string `json:"subject"`
	Key       string `json:"key,omitempty"`
	Protected bool   `json:"protected,omitempty"`
	Enabled   bool   `json:"enabled,omitempty"`
	// HasReferences says that it has optional material, which a replacement would lose unless that is given again.
	HasReferences bool `json:"has_references,omitempty"`
	// Announced says that the first plan of a replacement knew of it, and has given its warnings.
	Announced bool `json:"announced,omitempty"`
}

func (r *lifecycle) doom(state family.Record) *doomed {
	m := r.family.Material
	return &doomed{
		HasReferences: m != nil && m.Embedded() && len(family.Members(state.Text(m.Marker))) > 0,
		ID:            state.Text(family.ID), Subject: r.subject(state), Key: keyOf(state),
		Protected: state.Bool(deletionProtection), Enabled: state.Bool(r.family.Switch),
	}
}

func (r *lifecycle) planDestroy(prior family.Record, remembered memory, diags *diag.Diagnostics) {
	// Terraform plans the delete of a deposed object during the apply. Delete keeps one that was just adopted.
	if prior == nil || heldByAnother(&r.replayable, prior.Text(family.ID), remembered) {
		return
	}
	r.guardSoleHolder(prior, remembered, &r.destroyed, &r.kept, diags)
	object := r.doom(prior)
	r.refuseRemoval(object, "destroy", diags)
	r.warnOfRemoval(object, diags)
}

// announceReplacement warns in the first plan of a replacement, since Terraform drops the warnings of the second.
func (r *lifecycle) announceReplacement(ctx context.Context, object *doomed, config family.Record, diags *diag.Diagnostics) {
	object.Announced = true
	r.reviewCreate(ctx, config, maps.Clone(config), true, diags)
	r.warnOfRemoval(object, diags)
	r.warnOfReferrers(ctx, object, diags)
}

// guardReplacement runs in the second plan of a replacement, which is the first to know of a -replace.
func (r *lifecycle) guardReplacement(ctx context.Context, object *doomed, config, planned family.Record, diags *diag.Diagnostics) {
	r.refuseRemoval(object, "replace", diags)
	if m := r.family.Material; object.HasReferences && !r.sendsFirstMaterial(config) && !family.Unknown(config[m.WriteOnly()]) {
		diags.AddAttributeError(path.Root(m.WriteOnly()), "Missing material for "+object.Subject, fmt.Sprintf(
			"Nothing was destroyed. The server copies no secret to a replacement, so give them in %s, with %s = 1 or more. "+
				"To go on without them, destroy the %s first.", m.WriteOnly(), m.Version(), r.family.Noun))
	}
	if !object.Announced && object.Subject == r.subject(planned) {
		r.refuseWhileInUse(ctx, object, diags)
	}
}

func (r *lifecycle) warnOfRemoval(object *doomed, diags *diag.Diagnostics) {
	if warning := r.family.DestroyWarning; warning != "" && !diags.HasError() {
		diags.AddWarning("This plan deletes "+object.Subject, warning)
	}
}

func (r *lifecycle) refuseRemoval(object *doomed, verb string, diags *diag.Diagnostics) {
	const ifTainted = "\n\nIf the object is tainted and should stay, run `terraform untaint ADDRESS`."
	switch {
	case object.Protected:
		diags.AddError(fmt.Sprintf("Cannot %s protected %s", verb, object.Subject),
			"It has deletion_protection = true, and was not deleted. Apply deletion_protection = false on its own first, "+
				"putting the block back if you have deleted it; or stop managing the object with a removed block."+ifTainted)
	case object.Enabled && !r.disableBeforeDestroy:
		diags.AddError(fmt.Sprintf("Cannot %s enabled %s", verb, object.Subject), fmt.Sprintf(
			"ServiceRadar deletes a %s only once it is disabled, so it was not deleted. Either apply %s = false first, "+
				"or set disable_before_destroy = true on the provider (%s=true).\n\n%s%s",
			r.family.Noun, r.family.Switch, client.Variable("disable_before_destroy"), refreshFirst, ifTainted))
	}
}

// guardSoleHolder refuses a plan that destroys an object at one address and keeps it at another.
// Whichever of the two is planned second finds the first.
func (r *lifecycle) guardSoleHolder(state family.Record, remembered memory, fate, opposite *sync.Map, diags *diag.Diagnostics) {
	id := state.Text(family.ID)
	fate.Store(id, remembered.Entry)
	if heldByAnother(opposite, id, remembered) {
		diags.AddError("This plan both keeps and destroys "+r.subject(state),
			"State holds "+id+" twice, after an import or an interrupted replacement, and destroying one entry would delete the object under the other. "+
				"Use a moved block in place of an import, or forget the entry that should go with `terraform state rm ADDRESS`. "+
				"If both are at one address, import the object again after that.")
	}
}
