package validate

import (
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/path"

	"github.com/serviceradar/terraform-provider-serviceradar/provider/lifecycle"
)

// Exclusive refuses arguments that rule each other out.
// An empty string counts as left out, which the framework's own validator would not allow.
type Exclusive struct{ lifecycle.Base }

// Validate implements lifecycle.Validator.
func (Exclusive) Validate(c *lifecycle.Change) {
	for _, names := range c.Family.Exclusive {
		values := c.Family.Sendable(c.Config, names)
		set := slices.DeleteFunc(slices.Clone(names), func(name string) bool { return !values.Has(name) })
		if len(set) > 1 {
			c.Diags.AddAttributeError(path.Root(set[1]), "Conflicting arguments",
				"Set only one of "+strings.Join(set, " and ")+". One apply can remove the one and add the other.")
		}
	}
}
