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
		// Any other argument has a validator in the schema, or is checked with its keys.
		if a := c.Family.Attribute(name); a.Type.Equal(types.StringType) && reflect.ValueOf(a.Limits).IsZero() {
			a.Limits.Report(path.Root(name), c.Config[name], c.Diags)
		}
	}
}
