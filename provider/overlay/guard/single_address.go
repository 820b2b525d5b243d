package guard

import (
	"context"
	"sync"

	"github.com/hashicorp/terraform-plugin-framework/diag"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/lifecycle"
)

// SingleAddress refuses a plan that destroys an object at one address and keeps it at another, and warns of one
// that keeps it at two.
type SingleAddress struct {
	lifecycle.Base
	kept      sync.Map // object ID to the state entry that keeps it
	destroyed sync.Map // object ID to the state entry that destroys it
}

// Review implements lifecycle.Overlay. Whichever of the two entries is planned second finds the first.
func (s *SingleAddress) Review(_ context.Context, c *lifecycle.Change) {
	id := c.Prior.Text(family.ID)
	switch {
	case c.Destroys():
		s.destroyed.Store(id, c.Entry())
		refuseIfOtherEntry(c, &s.kept, id)
	case c.Updates():
		if entry, found := s.kept.Swap(id, c.Entry()); found && entry != c.Entry() {
			warnOfTwoAddresses(c, id)
		}
		refuseIfOtherEntry(c, &s.destroyed, id)
	}
}

func warnOfTwoAddresses(c *lifecycle.Change, id string) {
	c.Diags.AddWarning("Two resources hold "+c.Subject(c.Prior),
		"This plan has "+id+" at two addresses, as when an object that state already holds is imported again. "+
			"Each would undo the other's changes, and destroying either would delete the object. "+
			"Delete the new import block and its resource block; to rename a resource, use a moved block. "+
			"If both are in state already, forget one with `terraform state rm ADDRESS` and delete its block.")
}

// refuseIfOtherEntry refuses the plan if another state entry has planned the opposite for the same object.
func refuseIfOtherEntry(c *lifecycle.Change, opposite *sync.Map, id string) {
	entry, found := opposite.Load(id)
	if !found || entry == c.Entry() {
		return
	}
	refusal := diag.NewErrorDiagnostic("This plan both keeps and destroys "+c.Subject(c.Prior),
		"State holds "+id+" twice, after an import or an interrupted replacement, "+
			"and destroying one entry would delete the object under the other. "+
			"Use a moved block in place of an import, or forget the entry that should go with `terraform state rm ADDRESS`. "+
			"If both are at one address, import the object again after that.")
	c.Diags.Append(lifecycle.FirmError{ErrorDiagnostic: refusal})
}
