package guard

import (
	"context"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/lifecycle"
)

const endpointKey lifecycle.PrivateKey[string] = "endpoint"

// Endpoint remembers where an object was last seen. When another endpoint lacks the object, it is more likely that
// state and server do not belong together than that the object was deleted.
type Endpoint struct{ lifecycle.Base }

// Observed records the endpoint.
func (Endpoint) Observed(_ context.Context, c *lifecycle.Change, _ lifecycle.Observation) {
	endpointKey.Store(c, c.Store.Client.Endpoint())
}

// Absent keeps an object in state if it was last seen at another endpoint.
func (Endpoint) Absent(_ context.Context, c *lifecycle.Change) {
	here := c.Store.Client.Endpoint()
	last, _ := endpointKey.Load(c)
	if last != "" && last != here {
		c.Diags.AddError("Wrong endpoint for "+c.Subject(c.Prior)+"?",
			"It was last seen at "+last+", and "+here+" does not have it (ID "+c.Prior.Text(family.ID)+"). "+
				"It stays in state, and is not created here.\n\n"+
				"Check that the endpoint and the state belong to the same environment. If they do, and the object really is gone, "+
				"forget it with `terraform state rm ADDRESS` and apply again.")
	}
}
