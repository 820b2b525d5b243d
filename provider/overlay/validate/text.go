package validate

import (
	"reflect"

	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/serviceradar/terraform-provider-serviceradar/provider/lifecycle"
)

// Text refuses text that the server cannot store.
type Text struct{ lifecycle.Base }

// Validate implements lifecycle.Validator.
func (Text) Validate(c *lifecycle.Change) {
	for _, name := range c.Family.Writable() {
		// Only text without limits is checked here. Any other argument has a validator in the schema, or is strict.
		a := c.Family.Attribute(name)
		if a.Type.Equal(types.StringType) && reflect.ValueOf(a.Limits).IsZero() {
			a.Limits.Report(path.Root(name), c.Config[name], c.Diags)
		}
	}
}
