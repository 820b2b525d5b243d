package guard

import (
	"context"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/client"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/lifecycle"
)

// Visibility is for routes that answer an account which may not view them as if nothing existed.
type Visibility struct{ lifecycle.Base }

// Absent keeps an object in state while its whole collection is empty: servers seed objects of their own there.
func (Visibility) Absent(c *lifecycle.Change) {
	ctx, cancel := client.WithTimeout(context.Background(), lifecycle.DefaultTimeout)
	defer cancel()
	summary := "The " + c.Subject(c.Prior) + " may be hidden, not gone"
	if empty, err := c.Store.ListsNothing(ctx, c.Family); err != nil {
		c.Diags.AddError(summary, "The server does not show it, and whether it shows any other could not be read. It stays in state.\n\n"+err.Error())
	} else if empty {
		c.Diags.AddError(summary, "The server shows no "+c.Family.Noun+" at all, not even those that it seeds, which is its answer to an account that has "+
			"lost the right to view them. This one stays in state, and may still be in force.\n\nGive the account "+c.Family.List.Permission+
			", and run again. If the object really is gone, forget it with `terraform state rm ADDRESS`.")
	}
}
