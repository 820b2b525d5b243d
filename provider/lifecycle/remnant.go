package lifecycle

import (
	"context"
	"maps"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
)

// remnantKey marks a remnant: the state of an object that is gone and has left others behind, as a check leaves
// its alert rules. A refresh never writes, so the object stays in state until an apply has dealt with them.
const remnantKey PrivateKey[bool] = "check_deleted"

// IsRemnant reports whether the object is gone, and in state only for what it has left behind.
func (c *Change) IsRemnant() bool {
	remnant, _ := remnantKey.Load(c)
	return remnant
}

// KeepRemnant keeps prior state, in a read or in a delete that may yet fail, although the object is gone.
func (c *Change) KeepRemnant() {
	remnantKey.Store(c, true)
	c.State = maps.Clone(c.Prior)
}

// planRemnant plans the create of a remnant whose block is still there. Terraform sees an update, since it would
// refuse a replacement under prevent_destroy.
func (c *Change) planRemnant(ctx context.Context) {
	f := c.Family
	c.ConfigUnchanged = c.isConfigUnchanged()
	for i := range f.Attributes {
		a := &f.Attributes[i]
		switch {
		case a.Mode == family.Computed, a.Mode == family.LeftAlone && family.Null(c.Config[a.Name]):
			c.Planned[a.Name] = a.Unknown()
		case a.Replaces && !a.Same(c.Prior[a.Name], c.Planned[a.Name]):
			c.Forcing = append(c.Forcing, a.Name)
		}
	}
	if len(c.Forcing) > 0 {
		return
	}
	c.Diags.AddWarning("This plan creates "+c.Subject(c.Prior)+" again",
		"It was deleted outside Terraform. The plan shows an update, because what it left on the server is taken over.")
	c.Prior = nil
	c.planCreate(ctx)
}

// createAgain is the update of a remnant. It reports whether the object exists again.
func (c *Change) createAgain(ctx context.Context) (exists bool) {
	remnant := c.Prior
	c.Prior = nil
	c.Diags.Append(c.takeDeferredErrors()...)
	if !c.create(ctx) {
		c.State = remnant
		return false
	}
	remnantKey.Delete(c)
	return true
}
