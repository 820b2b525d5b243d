package hooks

import (
	"context"
	"fmt"

	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/lifecycle"
)

// declaredKey holds, by attribute, the value that the configuration last gave one of the fields below.
const declaredKey lifecycle.PrivateKey[map[string]string] = "declared"

// waysOut are for the fields of a user that the API can set and not clear.
var waysOut = map[family.Handle[types.String]]string{
	user.DisplayName:   "Set another name, or clear it in ServiceRadar's UI.",
	user.RoleProfileId: "Set another profile, such as the built-in one of the user's role, or clear it in ServiceRadar's UI.",
}

// unclearable warns that deleting an argument does not undo it. State cannot tell such a value from one that was left alone.
type unclearable struct{ lifecycle.Base }

func noteDeclared(c *lifecycle.Change) {
	declared, _ := declaredKey.Load(c)
	for field := range waysOut {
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
	for field, wayOut := range waysOut {
		if was := declared[field.Name()]; c.Updates() && was != "" && field.Canonical(c.Config).IsNull() && field.Canonical(c.Prior).ValueString() == was {
			c.Diags.AddAttributeWarning(field.Path(), fmt.Sprintf("%s of %s stays in force", field.Name(), c.Subject(c.Prior)),
				"The argument is gone, but the API cannot clear it. "+wayOut+" To keep it, put the argument back.")
		}
	}
}
