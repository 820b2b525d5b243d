package guard

import (
	"context"
	"fmt"

	"github.com/serviceradar/terraform-provider-serviceradar/provider/lifecycle"
)

// Ownership warns of, or refuses, the import of an object that something other than Terraform owns.
type Ownership struct{ lifecycle.Base }

// Observed implements lifecycle.Overlay.
func (Ownership) Observed(_ context.Context, c *lifecycle.Change, seen lifecycle.Observation) {
	owner := c.Family.OwnedElsewhere
	isImport := seen.Write == nil && seen.Before == nil
	if !isImport || !owner.Owns(seen.Object) {
		return
	}
	detail := fmt.Sprintf("Terraform should not manage this %s: %s. Read it with the %s data source instead.",
		c.Family.Noun, owner.Reason, c.Family.TypeName())
	if owner.Refuse {
		c.Diags.AddError("Cannot import "+c.Subject(c.State), detail)
	} else {
		c.Diags.AddWarning("Something else owns "+c.Subject(c.State), detail)
	}
}
