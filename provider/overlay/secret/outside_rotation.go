package secret

import (
	"context"
	"fmt"

	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/remote"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/lifecycle"
)

const rotatedOutside = "rotated_outside_terraform"

// baselineKey holds the material's marker as this state's own create, rotation or import left it.
const baselineKey lifecycle.PrivateKey[string] = "rotated_at"

// OutsideRotation notices that someone else has rotated material whose marker is the time of its last rotation.
type OutsideRotation struct {
	lifecycle.Base
	Trait *family.Material
}

// Schema adds rotated_outside_terraform.
func (o *OutsideRotation) Schema(s *schema.Schema) {
	s.Attributes[rotatedOutside] = schema.BoolAttribute{
		Computed: true,
		MarkdownDescription: fmt.Sprintf(
			"Whether `%s` differs from what this state's own create, rotation or import left. Every plan then warns, until `%s` is raised.",
			o.Trait.Marker, o.Trait.Version()),
	}
}

// Plan clears rotated_outside_terraform when the plan rotates.
func (o *OutsideRotation) Plan(_ context.Context, c *lifecycle.Change) {
	if c.Destroys() {
		return
	}
	switch {
	case c.Creates() || rotates(c):
		c.Planned[rotatedOutside] = types.BoolValue(false)
	case family.Unknown(c.Planned[o.Trait.Version()]):
		c.Planned[rotatedOutside] = types.BoolUnknown()
	default:
		c.Planned[rotatedOutside] = c.Prior[rotatedOutside]
	}
}

// Review repeats the warning in a plan that did not refresh.
func (o *OutsideRotation) Review(_ context.Context, c *lifecycle.Change) {
	if c.Updates() && !c.Refreshed && c.Planned.Bool(rotatedOutside) {
		o.warn(c, c.Prior, o.baseline(c, c.Prior))
	}
}

// Observed moves the baseline with our own rotations, and compares every read with it.
func (o *OutsideRotation) Observed(_ context.Context, c *lifecycle.Change, seen lifecycle.Observation) {
	switch {
	case seen.Write == nil:
		o.compareWithBaseline(c, seen.Before)
	case seen.Before == nil:
		baselineKey.Store(c, o.markerAtCreation(c.State))
	case carriedMaterial(seen):
		baselineKey.Store(c, c.State.Text(o.Trait.Marker))
		c.State[rotatedOutside] = types.BoolValue(false)
	default:
		baselineKey.Store(c, o.baseline(c, seen.Before))
	}
}

// markerAtCreation returns the marker as a create left it. A replayed create shows the object as it is now, so a later
// rotation must not be taken for the create's own.
func (o *OutsideRotation) markerAtCreation(state family.Record) string {
	marker := state.Text(o.Trait.Marker)
	inserted := state.Text(family.InsertedAt)
	if inserted != "" && family.Time(marker).After(family.Time(inserted).Add(remote.ClockSlack)) {
		return inserted
	}
	return marker
}

// compareWithBaseline warns if a read shows a rotation that was not ours. before is nil for an import.
func (o *OutsideRotation) compareWithBaseline(c *lifecycle.Change, before family.Record) {
	if before == nil {
		before = c.State
	}
	baseline := o.baseline(c, before)
	baselineKey.Store(c, baseline)

	rotated := c.State.Text(o.Trait.Marker) != baseline
	c.State[rotatedOutside] = types.BoolValue(rotated)
	if rotated {
		o.warn(c, c.State, baseline)
	}
}

// baseline returns the marker as Terraform left it: from private state, or else from state.
func (o *OutsideRotation) baseline(c *lifecycle.Change, state family.Record) string {
	if stored, found := baselineKey.Load(c); found {
		return stored
	}
	if state.Bool(rotatedOutside) {
		return "unknown" // matches no time, so the warning stands until the next rotation
	}
	return state.Text(o.Trait.Marker)
}

func (o *OutsideRotation) warn(c *lifecycle.Change, state family.Record, ours string) {
	theirs := state.Text(o.Trait.Marker)
	cause := fmt.Sprintf("Its material dates from %s, which is later than what Terraform left (%s): someone else rotated it.", theirs, ours)
	if family.Time(theirs).Before(family.Time(ours)) {
		cause = fmt.Sprintf(
			"Its material dates from %s, which is earlier than what Terraform left (%s): the database was probably restored.", theirs, ours)
	}
	c.Diags.AddWarning("Material of "+c.Subject(state)+" changed outside Terraform", fmt.Sprintf(
		"%s\n\nThe provider never rotates by itself. Check that %s holds the material that should be in use, "+
			"then raise %s to %d or more and apply.",
		cause, o.Trait.WriteOnly(), o.Trait.Version(), state.Int(o.Trait.Version())+1))
}
