package guard

import (
	"context"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/lifecycle"
)

// Visibility is for routes that answer an account which may not view them as if nothing existed.
type Visibility struct{ lifecycle.Base }

// Absent implements lifecycle.Overlay.
func (Visibility) Absent(c *lifecycle.Change) {
	// The request is sent once, and request_timeout bounds it. A failure leaves the doubt, and so the warning.
	if empty, _ := c.Store.ListsNothing(context.Background(), c.Family); empty {
		c.Diags.AddWarning("The "+c.Subject(c.Prior)+" may be hidden, not gone",
			"The server shows no "+c.Family.Noun+" at all, which is also its answer to an account that has lost the right to view them. "+
				"This one leaves state, and may still be in force.\n\nCheck that the account has "+c.Family.Read.Permission+
				". If the object still exists, import it with the ID "+c.Prior.Text(family.ID)+".")
	}
}
