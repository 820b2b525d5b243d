// Package secret handles write-only material: it is read from the configuration at apply, sent, and forgotten. It is
// checked only when it will be sent, so that a destroy needs none.
package secret

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/lifecycle"
)

// Material is the overlay behind NAME_wo and NAME_version.
type Material struct {
	lifecycle.Base
	Trait *family.Material
}

// Schema marks the material write-only, which the provider code specification has no way to say.
func (m *Material) Schema(s *schema.Schema) {
	material, _ := s.Attributes[m.Trait.WriteOnly()].(schema.MapAttribute)
	material.WriteOnly = true
	s.Attributes[m.Trait.WriteOnly()] = material
}

// CompleteState implements lifecycle.Overlay.
func (m *Material) CompleteState(state family.Record) {
	state[m.Trait.Version()] = types.Int64Value(state.Int(m.Trait.Version()))
}

// Plan fills in a counter that was left out, and shows what a rotation changes as unknown.
func (m *Material) Plan(_ context.Context, c *lifecycle.Change) {
	if c.Destroys() {
		return
	}
	version := m.Trait.Version()
	if family.Null(c.Config[version]) {
		if c.Creates() {
			c.Planned[version] = types.Int64Value(0)
		} else {
			c.Planned[version] = c.Prior[version]
		}
	}
	if c.Updates() && (family.Unknown(c.Planned[version]) || rotates(c)) {
		c.Rewrites = true
		c.Volatile = slices.Concat(c.Volatile, m.Trait.Changes, []string{m.Trait.Marker})
	}
}

// Review checks the counter, and the material that the plan will send.
func (m *Material) Review(_ context.Context, c *lifecycle.Change) {
	version := m.Trait.Version()
	prior := c.Prior.Int(version)
	planned := c.Planned.Int(version)
	known := !family.Unknown(c.Planned[version])
	switch {
	case c.Creates() && sends(c):
		if known && planned < 1 {
			c.Diags.AddAttributeError(path.Root(version), "Missing version for "+c.Subject(c.Config),
				fmt.Sprintf("%s needs %s = 1 or more. Raising it later rotates the material.", sender(c), version))
		}
	case c.Replacement != nil:
		m.refuseLoss(c)
	case c.Updates() && len(c.Forcing) == 0 && known && planned < prior:
		c.Diags.AddAttributeError(path.Root(version), "Cannot lower "+version+" of "+c.Subject(c.Prior), fmt.Sprintf(
			"State is at %d, and the configuration says %d. Keep %d, or go to %d to send the material again, older material included.",
			prior, planned, prior, prior+1))
	}
	if sends(c) {
		m.check(c)
	}
}

// refuseLoss stops a replacement that would drop optional material without a word.
func (m *Material) refuseLoss(c *lifecycle.Change) {
	replaced := c.Replacement.Prior
	hasMaterial := len(family.Members(replaced.Text(m.Trait.Marker))) > 0
	if hasMaterial && !family.Unknown(c.Config[m.Trait.WriteOnly()]) {
		c.Diags.AddAttributeError(path.Root(m.Trait.WriteOnly()), "Missing material for "+c.Subject(replaced), fmt.Sprintf(
			"Nothing was destroyed. The server copies no secret to a replacement, so give them in %s, with %s = 1 or more. "+
				"To go on without them, destroy the %s first.", m.Trait.WriteOnly(), m.Trait.Version(), c.Family.Noun))
	}
}

// rotates reports whether an update raises the counter.
func rotates(c *lifecycle.Change) bool {
	version := c.Family.Material.Version()
	return c.Updates() && c.Planned.Int(version) > c.Prior.Int(version)
}

// sends reports whether a change carries material.
func sends(c *lifecycle.Change) bool {
	if !c.Creates() {
		return rotates(c) && len(c.Forcing) == 0
	}
	trait := c.Family.Material
	if !trait.Embedded() {
		return true
	}
	// Material that travels inside another argument is optional, and either the counter or a value asks for it.
	values := slices.Collect(maps.Values(entries(c)))
	return c.Config.Int(trait.Version()) > 0 || slices.ContainsFunc(values, family.Known)
}

// entries returns the configured material, less the entries that are null.
func entries(c *lifecycle.Change) map[string]attr.Value {
	elements := family.Get[types.Map](c.Config, c.Family.Material.WriteOnly()).Elements()
	maps.DeleteFunc(elements, func(_ string, value attr.Value) bool { return value.IsNull() })
	return elements
}

// Keys names the write-only values that a change will send. It is nil when there are none, or they are not known yet.
func Keys(c *lifecycle.Change) []string {
	if !sends(c) {
		return nil
	}
	return slices.Sorted(maps.Keys(entries(c)))
}

// sender begins a sentence about the change that needs material.
func sender(c *lifecycle.Change) string {
	switch {
	case c.Replacement != nil:
		return "Nothing was destroyed. A replacement"
	case c.Creates():
		return "A create"
	}
	return "A rotation"
}

// check validates the material that is about to be sent, and returns it. An entry that is not known yet is "".
func (m *Material) check(c *lifecycle.Change) map[string]string {
	name := m.Trait.WriteOnly()
	if family.Unknown(c.Config[name]) {
		return nil
	}
	values := map[string]string{}
	for key, element := range entries(c) {
		entry, _ := element.(types.String)
		value := entry.ValueString()
		values[key] = value
		if entry.IsUnknown() {
			continue
		}
		trimmed := strings.TrimSpace(value)
		switch {
		case trimmed == "":
			c.Diags.AddAttributeError(path.Root(name), fmt.Sprintf("Empty value for %q in %s", key, name),
				"This is nearly always a variable that was not set in the pipeline. Set it, or use null to leave the key out. "+
					"Nothing was sent.")
		case trimmed != value && !strings.Contains(trimmed, "\n"):
			c.Diags.AddAttributeWarning(path.Root(name),
				fmt.Sprintf("White space around %q in the material of %s", key, c.Subject(c.Config)),
				"The value is sent as it is. If the space or newline came from a file or a shell, wrap the value in trimspace().")
		}
	}
	if len(values) == 0 {
		c.Diags.AddAttributeError(path.Root(name), "Missing material for "+c.Subject(c.Config), fmt.Sprintf(
			"%s needs %s, at plan and again at apply, and it holds no value. If it comes from an ephemeral variable, "+
				"supply that variable; and do not list it in ignore_changes.",
			sender(c), name))
	}
	return values
}
