// Package text checks the text arguments for which the contract has no rule.
package text

import (
	"reflect"

	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/lifecycle"
)

// Arguments refuses text that the server cannot store, and warns of an empty string that leaves a rule idle.
type Arguments struct {
	lifecycle.Base
	// Matcher is the argument whose default matches nothing; nil for none.
	Matcher *family.Attribute
}

// Validate implements lifecycle.Validator.
func (o Arguments) Validate(c *lifecycle.Change) {
	for _, name := range c.Family.Writable() {
		// Any other argument has a validator in the schema, or is checked with its keys.
		if a := c.Family.Attribute(name); a.Type.Equal(types.StringType) && reflect.ValueOf(a.Limits).IsZero() {
			a.Limits.Report(path.Root(name), c.Config[name], c.Diags)
		}
	}
	if a := o.Matcher; a != nil && family.Known(c.Config[a.Name]) && a.Limits.Clean(c.Config.Text(a.Name)) == "" {
		c.Diags.AddAttributeWarning(path.Root(a.Name), "Empty "+a.Name+" stands for {} in "+c.Subject(c.Config),
			"The default, {}, matches no log and no event, and in an alert rule for metrics every sample. Check the variable or file that the value comes from.")
	}
}
