// Package check holds what is particular to declarative checks.
package check

import (
	"context"
	"maps"
	"slices"
	"sync"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/views"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/records"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/lifecycle"
)

// Overlays are a check's parts. The graph is planned before anything reads it.
func Overlays() []lifecycle.Overlay {
	return []lifecycle.Overlay{shorthands{}, &document{}, findings{}, &alerts{}}
}

// document handles what the server would fill in, and what no update can do.
type document struct {
	lifecycle.Base
	refreshed sync.Map // the IDs of the checks that this run has read
}

// Observed implements lifecycle.Overlay.
func (d *document) Observed(_ context.Context, _ *lifecycle.Change, seen lifecycle.Observation) {
	if seen.Write == nil {
		d.refreshed.Store(seen.Object.Text(family.ID), true)
	}
}

// Plan implements lifecycle.Overlay.
func (d *document) Plan(_ context.Context, c *lifecycle.Change) {
	if !c.Updates() {
		return
	}
	planned := views.DeclarativeCheckOf(c.Planned)
	c.Volatile = append(c.Volatile, family.Names(planned.TemplateFingerprint())...)
	// An apply plans again without a refresh, and cannot turn the update that was approved into a replacement. That is
	// where a credential that was unknown turns out to be null.
	if _, refreshed := d.refreshed.Load(c.Prior.Text(family.ID)); refreshed && dropsBinding(c.Prior, c.Planned) {
		c.Forcing = append(c.Forcing, family.Names(planned.CredentialBindings())...)
		c.Diags.AddWarning("Dropping a credential replaces "+c.Subject(c.Prior), "No route removes a binding, so the check is deleted and "+
			"created again, and loses its verdicts. To keep it, bind the slot to another secret instead.")
	}
}

// dropsBinding is false while the planned slots are not known.
func dropsBinding(prior, planned family.Record) bool {
	kept := views.DeclarativeCheckOf(planned).CredentialBindings()
	return !kept.IsUnknown() && slices.ContainsFunc(views.DeclarativeCheckOf(prior).CredentialBindings().All(), func(old views.CheckBinding) bool {
		return !slices.ContainsFunc(kept.All(), func(b views.CheckBinding) bool { return b.Slot().IsUnknown() || b.Slot().Value() == old.Slot().Value() })
	})
}

// BeforeWrite sends each argument as it is compared, with those whose meaning hangs on it.
func (*document) BeforeWrite(_ context.Context, c *lifecycle.Change, writes *[]lifecycle.Write) {
	if dropsBinding(c.Prior, c.Planned) {
		c.Diags.AddWarning("A credential stays bound to "+c.Subject(c.Prior), "Only replacing a check removes a binding, and the plan did not "+
			"foresee that one would go. Until you apply with -replace=ADDRESS, the credential cannot be deleted.")
	}
	declared := views.DeclarativeCheckOf(Normalizer{}.Declared(c.Planned))
	for i, w := range *writes {
		var again []family.Viewer
		if c.Touches(declared.Inputs()) {
			again = append(again, declared.Inputs())
		}
		if c.Touches(declared.Inputs(), declared.ParameterOverrides()) { // an input's type decides how its override is sent
			again = append(again, declared.ParameterOverrides())
		}
		if c.Touches(declared.Edges()) || changesHandles(views.DeclarativeCheckOf(c.Prior), declared) {
			again = append(again, declared.Edges())
		}
		target := records.Merged(w.Target, c.Family.Sendable(declared.Record(), family.Names(again...)))
		(*writes)[i].Target, (*writes)[i].Call.Values = target, withEdgeIDs(target)
	}
}

// Normalizer implements lifecycle.Normalizer.
type Normalizer struct{}

// Declared quotes a value such as "5" where its input is a string, and drops what the server would fill in or drop.
func (Normalizer) Declared(values family.Record) family.Record {
	check := views.DeclarativeCheckOf(maps.Clone(values))
	if layout := check.UILayout(); layout.IsKnown() && layout.Nodes().IsNull() && layout.Viewport().IsNull() {
		check = check.SetUILayout(views.DeclarativeCheckOf(nil).UILayout())
	}
	return withTextInputs(withoutDefaultHandles(check)).Record()
}

func withTextInputs(check views.DeclarativeCheck) views.DeclarativeCheck {
	inputs, overrides := check.Inputs().All(), map[string]attr.Value{}
	if len(inputs) == 0 || !check.Inputs().IsFullyKnown() {
		return check
	}
	isText := map[string]bool{}
	for _, input := range inputs {
		if isText[input.Key().Value()] = input.Type().Value() == family.JSONString; isText[input.Key().Value()] {
			input.SetDefault(asText(input.Default()))
		}
	}
	for key, override := range check.ParameterOverrides().All() {
		if overrides[key] = override.Raw(); isText[key] {
			overrides[key] = asText(override)
		}
	}
	if len(overrides) > 0 {
		check.SetParameterOverrides(types.MapValueMust(types.StringType, overrides))
	}
	return check.SetInputs(inputs...)
}

// asText quotes an open value that would otherwise be sent as a number or a boolean.
func asText(open family.Text) types.String {
	if _, isText := open.Sent().(string); open.IsKnown() && !isText {
		return types.StringValue(family.Document(open.Value()))
	}
	return open.Raw()
}

// Held hides a binding that has outlived its slot. It does nothing, and the server refuses to be sent it.
func (n Normalizer) Held(object, _ family.Record) family.Record {
	held := views.DeclarativeCheckOf(n.Declared(object))
	return held.SetCredentialBindings(slices.DeleteFunc(held.CredentialBindings().All(), func(binding views.CheckBinding) bool {
		return !slices.ContainsFunc(held.CredentialSlots().All(), func(slot views.CheckSlot) bool { return slot.Slot().Value() == binding.Slot().Value() })
	})...).Record()
}
