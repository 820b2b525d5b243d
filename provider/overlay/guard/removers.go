package guard

import (
	"context"
	"fmt"
	"strings"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/lifecycle"
)

// Delete is the plain Remover: one delete, unless a person has edited the object.
type Delete struct{}

// Remove implements lifecycle.Remover.
func (Delete) Remove(ctx context.Context, c *lifecycle.Change) error {
	_, err := c.Writer.Write(ctx, c, lifecycle.Write{Operation: c.Family.Delete})
	return err
}

// Deactivate is the Remover of a family that can be switched off and not deleted.
type Deactivate struct{ lifecycle.Base }

// Review says what the destroy will really do.
func (Deactivate) Review(_ context.Context, c *lifecycle.Change) {
	if object := AnnouncedDestroy(c); object != nil {
		c.Diags.AddWarning("This plan deactivates "+c.Subject(object), strings.TrimSpace(fmt.Sprintf(
			"ServiceRadar cannot delete a %s, so it stays on the server with %s = false, and leaves state. %s",
			c.Family.Noun, c.Family.Switch, c.Family.DestroyWarning)))
	}
}

// Remove implements lifecycle.Remover.
func (Deactivate) Remove(ctx context.Context, c *lifecycle.Change) error {
	_, err := c.Writer.Write(ctx, c, switchWrite(c.Family, false))
	return err
}

// Forget is the Remover of a family that can be neither deleted nor switched off.
type Forget struct{ lifecycle.Base }

// Review says what the destroy will really do.
func (Forget) Review(_ context.Context, c *lifecycle.Change) {
	if object := AnnouncedDestroy(c); object != nil {
		c.Diags.AddWarning("This plan leaves "+c.Subject(object)+" on the server", strings.TrimSpace(
			"ServiceRadar has no way to delete it, so it only leaves state, and stays in force as it is. "+c.Family.DestroyWarning))
	}
}

// Remove implements lifecycle.Remover.
func (Forget) Remove(context.Context, *lifecycle.Change) error { return nil }

// DestroyWarning tells the consequences of a delete in the plan, and names what refers to the object.
type DestroyWarning struct {
	lifecycle.Base
	// Families are searched for objects that refer to the one being deleted.
	Families []*family.Family
}

// Review implements lifecycle.Overlay.
func (d DestroyWarning) Review(ctx context.Context, c *lifecycle.Change) {
	object := AnnouncedDestroy(c)
	if object == nil {
		return
	}
	referrers := findReferrers(ctx, c, d.Families, object, c.Store.ListShared)
	detail := c.Family.DestroyWarning
	if len(referrers) > 0 {
		detail += "\n\nThese refer to it now:\n\n  " + strings.Join(referrers, "\n  ")
	}
	c.Diags.AddWarning("This plan deletes "+c.Subject(object), detail)
}

// AnnouncedDestroy returns the object that a plan destroys or replaces, if a warning of that would be of use: the plan
// has not been refused, and is not the second plan of a replacement, whose warnings Terraform drops. Otherwise it returns nil.
func AnnouncedDestroy(c *lifecycle.Change) family.Record {
	isSecondPlan := c.Replacement != nil && !c.Replacement.Preview
	if c.Diags.HasError() || isSecondPlan {
		return nil
	}
	object, _ := pendingDestroy(c)
	return object
}

// pendingDestroy returns the object that a plan destroys or replaces, and which of the two; nil when it does neither.
func pendingDestroy(c *lifecycle.Change) (object family.Record, verb string) {
	switch {
	case c.Destroys():
		return c.Prior, "destroy"
	case c.Replacement != nil:
		return c.Replacement.Prior, "replace"
	}
	return nil, ""
}
