package hooks

import (
	"context"
	"fmt"

	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/lifecycle"
)

// declaredKey holds, by attribute, the value that the configuration last gave display_name or role_profile_id, which the API cannot clear.
const declaredKey lifecycle.PrivateKey[map[string]string] = "declared"

// unclearable warns that deleting an argument does not undo it. State cannot tell such a value from one that was left alone.
type unclearable struct{ lifecycle.Base }

func noteDeclared(c *lifecycle.Change) {
	declared, _ := declaredKey.Load(c)
	for _, field := range []family.Handle[types.String]{user.DisplayName, user.RoleProfileId} {
		if value := field.Canonical(c.Config); family.Known(value) {
			if declared == nil {
				declared = map[string]string{}
			}
			declared[field.Name()] = value.ValueString()
			declaredKey.Store(c, declared)
		}
	}
}

// Plan implements lifecycle.Overlay.
func (unclearable) Plan(_ context.Context, c *lifecycle.Change) { noteDeclared(c) }

// Observed implements lifecycle.Overlay. A create is given no private state from its plan.
func (unclearable) Observed(_ context.Context, c *lifecycle.Change, _ lifecycle.Observation) {
	noteDeclared(c)
}

// Review warns for as long as the server holds what the configuration once set.
func (unclearable) Review(_ context.Context, c *lifecycle.Change) {
	declared, _ := declaredKey.Load(c)
	field := user.DisplayName
	if was := declared[field.Name()]; c.Updates() && was != "" && field.Canonical(c.Config).IsNull() && field.Canonical(c.Prior).ValueString() == was {
		c.Diags.AddAttributeWarning(field.Path(), fmt.Sprintf("%s of %s stays in force", field.Name(), c.Subject(c.Prior)),
			"The argument is gone, but the API cannot clear it. Set another name, or clear it in ServiceRadar's UI. To keep it, put the argument back.")
	}
}
