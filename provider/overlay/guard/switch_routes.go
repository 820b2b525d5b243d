package guard

import (
	"context"
	"maps"

	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/records"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/lifecycle"
)

// SwitchRoutes serves a family whose switch neither a create nor an update takes. A new object is on.
type SwitchRoutes struct{ lifecycle.Base }

// BeforeWrite gives the switch a write of its own, after the others.
func (SwitchRoutes) BeforeWrite(_ context.Context, c *lifecycle.Change, writes *[]lifecycle.Write) {
	name := c.Family.Switch
	if !c.Sets(name) {
		return
	}
	on := c.Planned.Bool(name)
	if c.Creates() {
		create := &(*writes)[0]
		create.Target = records.Merged(create.Target, family.Record{name: types.BoolValue(true)})
	} else {
		*writes = Without(c, *writes, name)
	}
	if c.Updates() || !on {
		*writes = append(*writes, switchWrite(c.Family, on))
	}
}

// Plan shows the attribute that reports the switch as unknown when the switch moves.
func (SwitchRoutes) Plan(_ context.Context, c *lifecycle.Change) {
	name := c.Family.Switch
	if c.Updates() && !c.Planned[name].Equal(c.Prior[name]) {
		c.Volatile = append(c.Volatile, c.Family.SwitchOnWhen.Attribute)
	}
}

// Without takes an argument out of the writes that the lifecycle proposes, and drops an update that has nothing else to send.
func Without(c *lifecycle.Change, writes []lifecycle.Write, name string) []lifecycle.Write {
	var rest []lifecycle.Write
	for _, w := range writes {
		if w.Target.Has(name) {
			w.Target = maps.Clone(w.Target)
			delete(w.Target, name)
			if len(w.Target) == 0 && c.Updates() {
				continue
			}
		}
		rest = append(rest, w)
	}
	return rest
}
