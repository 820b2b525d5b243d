package guard

import (
	"context"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/remote"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/lifecycle"
)

// Visibility is for routes that answer an account which may not view them as if nothing existed.
type Visibility struct {
	lifecycle.Base
	// ListsNothing, if set, is asked in place of the collection itself.
	ListsNothing func(context.Context, *remote.Store) (bool, error)
}

// Absent keeps an object in state while its whole collection is empty: servers seed objects of their own there.
func (v Visibility) Absent(ctx context.Context, c *lifecycle.Change) {
	summary := "The " + c.Subject(c.Prior) + " may be hidden, not gone"
	empty, err := v.listsNothing(ctx, c)
	if err != nil {
		c.Diags.AddError(summary,
			"The server does not show it, and whether it shows any other could not be read. It stays in state.\n\n"+err.Error())
		return
	}
	if empty {
		c.Diags.AddError(summary, "The server shows no "+c.Family.Noun+" at all, which is its answer to an account that has "+
			"lost the right to view them. This one stays in state, and may still be in force.\n\n"+
			"Give the account "+c.Family.List.Permission+", and run again. "+
			"If the object really is gone, forget it with `terraform state rm ADDRESS`.")
	}
}

func (v Visibility) listsNothing(ctx context.Context, c *lifecycle.Change) (bool, error) {
	if v.ListsNothing != nil {
		return v.ListsNothing(ctx, c.Store)
	}
	return c.Store.ListsNothing(ctx, c.Family)
}
