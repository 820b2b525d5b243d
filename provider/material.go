package provider

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
)

// material returns the write-only values that are about to be sent, after checking them. Null entries are left out,
// and an entry that is not known yet is "". It returns nil when the map as a whole is not known yet.
func (r *lifecycle) material(config family.Record, purpose string, diags *diag.Diagnostics) map[string]string {
	name := r.family.Material.WriteOnly()
	if family.Unknown(config[name]) {
		return nil
	}
	values := map[string]string{}
	for key, element := range family.Get[types.Map](config, name).Elements() {
		entry, _ := element.(types.String)
		if entry.IsNull() {
			continue
		}
		value := entry.ValueString()
		values[key] = value
		switch trimmed := strings.TrimSpace(value); {
		case entry.IsUnknown():
		case trimmed == "":
			diags.AddAttributeError(path.Root(name), fmt.Sprintf("Empty value for %q in %s", key, name),
				"This is nearly always a variable that was not set in the pipeline. Set it, or use null to leave the key out. Nothing was sent.")
		case trimmed != value && !strings.Contains(trimmed, "\n"):
			diags.AddAttributeWarning(path.Root(name), fmt.Sprintf("White space around %q in the material of %s", key, r.subject(config)),
				"The value is sent as it is. If the space or newline came from a file or a shell, wrap the value in trimspace().")
		}
	}
	if len(values) == 0 {
		diags.AddAttributeError(path.Root(name), "Missing material for "+r.subject(config), fmt.Sprintf(
			"%s needs %s, at plan and again at apply, and it holds no value. If it comes from an ephemeral variable, supply that variable; and do not list it in ignore_changes.", purpose, name))
	}
	return values
}

func keysOf(material map[string]string) []string { return slices.Sorted(maps.Keys(material)) }

// sendsFirstMaterial reports whether a create carries material. Where that is optional, either argument asks for it.
func (r *lifecycle) sendsFirstMaterial(config family.Record) bool {
	m := r.family.Material
	if m == nil {
		return false
	}
	return !m.Embedded() || config.Int(m.Version()) > 0 ||
		slices.ContainsFunc(slices.Collect(maps.Values(family.Get[types.Map](config, m.WriteOnly()).Elements())), family.Known)
}

// planFirstMaterial checks a create's material, and returns its keys.
func (r *lifecycle) planFirstMaterial(config, planned family.Record, replacing bool, diags *diag.Diagnostics) []string {
	m := r.family.Material
	if m == nil {
		return nil
	}
	if family.Null(config[m.Version()]) {
		planned[m.Version()] = types.Int64Value(0)
	}
	if r.family.Rotate != nil {
		planned[rotatedOutside] = types.BoolValue(false)
	}
	if !r.sendsFirstMaterial(config) {
		return nil
	}
	purpose := "A create"
	if replacing {
		purpose = "Nothing was destroyed. A replacement"
	}
	if version := planned[m.Version()]; !version.IsUnknown() && planned.Int(m.Version()) < 1 {
		diags.AddAttributeError(path.Root(m.Version()), "Missing version for "+r.subject(config),
			fmt.Sprintf("%s needs %s = 1 or more. Raising it later rotates the material.", purpose, m.Version()))
	}
	return keysOf(r.material(config, purpose, diags))
}

// planVersion settles the planned counter, and reports whether the update may rotate.
func (r *lifecycle) planVersion(config, prior, planned family.Record) bool {
	m := r.family.Material
	if m == nil {
		return false
	}
	if family.Null(config[m.Version()]) {
		planned[m.Version()] = prior[m.Version()]
	}
	return family.Unknown(planned[m.Version()]) || r.rotates(prior, planned)
}

func (r *lifecycle) rotates(prior, planned family.Record) bool {
	m := r.family.Material
	return m != nil && planned.Int(m.Version()) > prior.Int(m.Version())
}

// checkRotation refuses a lowered counter. For a raised one it checks the material, and returns its keys.
func (r *lifecycle) checkRotation(config, prior, planned family.Record, diags *diag.Diagnostics) []string {
	m := r.family.Material
	if m == nil || family.Unknown(planned[m.Version()]) {
		return nil
	}
	if was, is := prior.Int(m.Version()), planned.Int(m.Version()); is < was {
		diags.AddAttributeError(path.Root(m.Version()), "Cannot lower "+m.Version()+" of "+r.subject(prior), fmt.Sprintf(
			"State is at %d, and the configuration says %d. Keep %d, or go to %d to send the material again, older material included.", was, is, was, was+1))
	}
	if !r.rotates(prior, planned) {
		return nil
	}
	return keysOf(r.material(config, "A rotation", diags))
}

// withMaterial adds material to a call, inside its JSON attribute where the family carries it there.
func (r *lifecycle) withMaterial(call family.Call, planned family.Record, material map[string]string) family.Call {
	call.Material = material
	if m := r.family.Material; len(material) > 0 && m.Embedded() {
		call.Values = maps.Clone(call.Values)
		call.Values[m.Name] = m.Embed(r.family.SendableText(planned, m.Name), material)
	}
	return call
}
