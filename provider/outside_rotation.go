package provider

import (
	"fmt"

	"github.com/hashicorp/terraform-plugin-framework/diag"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
)

// withBaseline fills in, from what state holds, the marker that private state lacks.
func (r *lifecycle) withBaseline(m memory, state family.Record) memory {
	switch {
	case r.family.Rotate == nil || m.RotatedAt != nil:
	case state.Bool(rotatedOutside):
		m.RotatedAt = new("unknown") // matches no time, so the finding stands until the next rotation
	default:
		m.RotatedAt = new(state.Text(r.family.Material.Marker))
	}
	return m
}

// baselineAtCreation does not take a later rotation for the create's own: a replay shows the object as it is now.
func (r *lifecycle) baselineAtCreation(object family.Record) memory {
	m, inserted := r.withBaseline(memory{}, object), object.Text(family.InsertedAt)
	if m.RotatedAt != nil && inserted != "" && family.Time(*m.RotatedAt).After(family.Time(inserted).Add(clockSlack)) {
		m.RotatedAt = &inserted
	}
	return m
}

func (r *lifecycle) warnOfOutsideRotation(state family.Record, m memory, diags *diag.Diagnostics) {
	if !state.Bool(rotatedOutside) {
		return
	}
	material := r.family.Material
	ours, theirs := *r.withBaseline(m, state).RotatedAt, state.Text(material.Marker)
	cause := fmt.Sprintf("Its material dates from %s, which is later than what Terraform left (%s): someone else rotated it.", theirs, ours)
	if family.Time(theirs).Before(family.Time(ours)) {
		cause = fmt.Sprintf("Its material dates from %s, which is earlier than what Terraform left (%s): the database was probably restored.", theirs, ours)
	}
	diags.AddWarning("Material of "+r.subject(state)+" changed outside Terraform", fmt.Sprintf(
		"%s\n\nThe provider never rotates by itself. Check that %s holds the material that should be in use, then raise %s to %d or more and apply.",
		cause, material.WriteOnly(), material.Version(), state.Int(material.Version())+1))
}
