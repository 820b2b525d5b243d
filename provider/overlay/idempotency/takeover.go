package idempotency

import (
	"context"
	"fmt"
	"strings"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/lifecycle"
)

// Takeover creates a singleton, which always exists. It writes only over the server's defaults, so that nobody's
// settings are replaced without a plan having shown them.
type Takeover struct{ Base }

// Create implements lifecycle.Creator.
func (t *Takeover) Create(ctx context.Context, c *lifecycle.Change, w lifecycle.Write) (family.Record, error) {
	current, err := c.Store.Get(ctx, c.Family, nil)
	if err != nil {
		return nil, err
	}
	different := unmet(ctx, c, w.Target, current)
	if len(different) > 0 && !c.Family.AtDefaults(current) {
		c.Diags.AddError("Someone has already set the "+c.Family.Noun, fmt.Sprintf(
			"The server's values are not its defaults, and differ from the configuration in %s. Nothing was changed. "+
				"Import them, with this resource's address as `to`, and the next plan shows what would be replaced:\n\n%s",
			strings.Join(different, ", "), importBlock(c.Family, current)))
		return nil, lifecycle.ErrReported
	}
	if _, err := t.claim(c, current); err != nil {
		return nil, err
	}
	if len(different) == 0 {
		return current, nil
	}
	c.State = current
	w.Operation = c.Family.Update
	outcome, err := c.Writer.Write(ctx, c, w)
	if err != nil {
		t.created.Delete(current.Text(family.ID))
		return nil, err
	}
	return outcome.Object, nil
}
