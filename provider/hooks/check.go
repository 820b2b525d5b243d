package hooks

import (
	"context"
	"maps"
	"slices"
	"sync"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/families"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/records"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/lifecycle"
)

var check = families.DeclarativeCheckFields

// checkOverlays are a check's parts. The graph is planned before anything reads it.
func checkOverlays() []lifecycle.Overlay {
	return []lifecycle.Overlay{checkShorthands{}, &checkDocument{}, checkFindings{}, &checkAlerts{}}
}

// checkDocument plans what the server would fill in, and what no update can do.
type checkDocument struct {
	lifecycle.Base
	refreshed sync.Map // the IDs of the checks that this run has read
}

// Observed implements lifecycle.Overlay.
func (d *checkDocument) Observed(_ context.Context, _ *lifecycle.Change, seen lifecycle.Observation) {
	if seen.Write == nil {
		d.refreshed.Store(seen.Object.Text(family.ID), true)
	}
}

// Plan implements lifecycle.Overlay.
func (d *checkDocument) Plan(_ context.Context, c *lifecycle.Change) {
	if c.Destroys() {
		return
	}
	completeEdges(c)
	c.Volatile = append(c.Volatile, check.TemplateFingerprint.Name())
	// An apply plans again without a refresh, and cannot turn the update that was approved into a replacement. That is
	// where a credential that was unknown turns out to be null.
	if _, refreshed := d.refreshed.Load(c.Prior.Text(family.ID)); refreshed && dropsBinding(c.Prior, c.Planned) {
		c.Forcing = append(c.Forcing, check.CredentialBindings.Name())
	}
}

// dropsBinding is false while the planned slots are not known.
func dropsBinding(prior, planned family.Record) bool {
	bindings := check.CredentialBindings
	var kept []string
	for _, binding := range recordsIn(bindings.In(planned)) {
		if binding == nil || bindings.Slot.In(binding).IsUnknown() {
			return false
		}
		kept = append(kept, bindings.Slot.Canonical(binding).ValueString())
	}
	return !bindings.In(planned).IsUnknown() && slices.ContainsFunc(recordsIn(bindings.In(prior)), func(binding family.Record) bool {
		return !slices.Contains(kept, bindings.Slot.Canonical(binding).ValueString())
	})
}

// BeforeWrite sends the values of string inputs as text, and tells of a binding that an update cannot remove.
func (*checkDocument) BeforeWrite(_ context.Context, c *lifecycle.Change, writes *[]lifecycle.Write) {
	if dropsBinding(c.Prior, c.Planned) {
		c.Diags.AddWarning("A credential stays bound to "+c.Subject(c.Prior), "Only replacing a check removes a binding, and the plan did not "+
			"foresee that one would go. Until you apply with -replace=ADDRESS, the credential cannot be deleted.")
	}
	inputs, overrides := check.Inputs.Name(), check.ParameterOverrides.Name()
	for i, w := range *writes {
		// An input's type decides how its override is sent, so the overrides go with the inputs.
		if w.Target.Has(inputs) || w.Target.Has(overrides) {
			values := records.Merged(w.Target, c.Family.Sendable(checkNormalizer{}.Declared(c.Planned), []string{inputs, overrides}))
			if !w.Target.Has(inputs) {
				delete(values, inputs)
			}
			(*writes)[i].Target, (*writes)[i].Call.Values = values, values
		}
	}
}

// checkNormalizer needs nothing from the server.
type checkNormalizer struct{}

// Declared quotes a value such as "5" where its input is a string, and drops an empty layout as the server does.
func (checkNormalizer) Declared(values family.Record) family.Record {
	declared := maps.Clone(values)
	if layout := check.UiLayout; family.Known(layout.In(values)) && string(layout.Attribute().Encode(layout.In(values))) == "{}" {
		declared[layout.Name()] = layout.Attribute().Null()
	}
	inputs, overrides := recordsIn(check.Inputs.In(values)), check.ParameterOverrides.In(values).Elements()
	if len(inputs) == 0 || !family.FullyKnown(check.Inputs.In(values)) {
		return declared
	}
	for _, input := range inputs {
		if check.Inputs.Type.Canonical(input).ValueString() != "string" {
			continue
		}
		input[check.Inputs.Default.Name()] = asText(check.Inputs.Default.In(input))
		if key := check.Inputs.Key.Canonical(input).ValueString(); overrides[key] != nil {
			overrides[key] = asText(overrides[key])
		}
	}
	check.Inputs.Set(declared, listOf(check.Inputs.Attribute(), inputs...))
	if len(overrides) > 0 {
		check.ParameterOverrides.Set(declared, types.MapValueMust(types.StringType, overrides))
	}
	return declared
}

// asText quotes an open value that would otherwise be sent as a number or a boolean.
func asText(value attr.Value) attr.Value {
	open := check.Inputs.Default.Attribute()
	if sent := open.Encode(open.Canonical(value)); family.Known(open.Canonical(value)) && sent[0] != '"' {
		return types.StringValue(family.Document(string(sent)))
	}
	return value
}

// Held hides a binding that has outlived its slot. It does nothing, and the server refuses to be sent it.
func (n checkNormalizer) Held(object, _ family.Record) family.Record {
	held, bindings := n.Declared(object), check.CredentialBindings
	live := slices.DeleteFunc(bindings.In(object).Elements(), func(binding attr.Value) bool {
		return !slices.ContainsFunc(recordsIn(check.CredentialSlots.In(object)), func(slot family.Record) bool {
			return check.CredentialSlots.Slot.In(slot).Equal(bindings.Slot.In(family.RecordOf(binding)))
		})
	})
	bindings.Set(held, types.SetValueMust(bindings.Attribute().Element.Type, live))
	return held
}

// recordsIn returns the members of each object in a list or a set; nil for an object that is not known yet.
func recordsIn(collection interface{ Elements() []attr.Value }) (rows []family.Record) {
	for _, element := range collection.Elements() {
		rows = append(rows, family.RecordOf(element))
	}
	return rows
}

func listOf(a *family.Attribute, rows ...family.Record) types.List {
	elements := make([]attr.Value, len(rows))
	for i, row := range rows {
		elements[i] = a.Element.Object(row)
	}
	return types.ListValueMust(a.Element.Type, elements)
}
