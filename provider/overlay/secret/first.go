package secret

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/lifecycle"
)

// First is the overlay behind a write-only argument that is sent at creation alone.
type First struct {
	lifecycle.Base
	family.FirstSecret
}

func (f First) argument() string { return f.Field + "_wo" }

// Schema adds the argument.
func (f First) Schema(s *schema.Schema) {
	s.Attributes[f.argument()] = schema.StringAttribute{
		Optional:            true,
		Sensitive:           true,
		WriteOnly:           true,
		MarkdownDescription: f.Description + " It is sent at creation alone and never stored, so changing it later does nothing.",
	}
}

// Review checks the value only when it will be sent, so that no other plan needs it.
func (f First) Review(_ context.Context, c *lifecycle.Change) { f.check(c) }

// check validates the value, and returns it if the change will send it.
func (f First) check(c *lifecycle.Change) (value string, sent bool) {
	if !c.Creates() || !family.Known(c.Config[f.argument()]) {
		return "", false
	}
	value = c.Config.Text(f.argument())
	at := path.Root(f.argument())
	problem := f.Limits.TextProblem(value)
	switch {
	case strings.TrimSpace(value) == "":
		c.Diags.AddAttributeError(at, "Empty value for "+f.argument(),
			"This is nearly always a variable that was not set in the pipeline. Set it, or use null for none. Nothing was sent.")
	case problem != "":
		c.Diags.AddAttributeError(at, "Invalid value for "+f.argument(), "The value "+problem+". Nothing was sent.")
	case strings.TrimSpace(value) != value:
		c.Diags.AddAttributeWarning(at, "White space around "+f.argument()+" of "+c.Subject(c.Config),
			"The value is sent as it is. If the space or newline came from a file or a shell, wrap the value in trimspace().")
	}
	return value, true
}

// BeforeWrite adds the value to a create.
func (f First) BeforeWrite(_ context.Context, c *lifecycle.Change, writes *[]lifecycle.Write) {
	value, sent := f.check(c)
	if !sent {
		return
	}
	create := &(*writes)[0]
	material := map[string]string{f.Field: value}
	maps.Copy(material, create.Call.Material)
	create.Call.Material = material
}

// Explain blames the argument for a refusal that names its field.
func (f First) Explain(_ context.Context, _ *lifecycle.Change, failure *lifecycle.Failure) {
	if failure.RefusesArguments() && slices.Contains(failure.Fields(), f.Field) {
		failure.Path = path.Root(f.argument())
	}
}
