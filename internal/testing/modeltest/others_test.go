package modeltest

import (
	"fmt"
	"slices"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/emulator"
)

// serverWrites moves an object's tag as a probe, a sync, a rule test or an evaluation does.
func (w *world) serverWrites(r *resource) {
	if _, live := w.server.Object(r.collection(), r.id()); !live {
		return
	}
	switch r.collection() {
	case emulator.Controllers:
		w.server.Probe(r.id(), pick(w, []string{"ok", "degraded"}))
	case emulator.Repositories:
		w.server.Sync(r.id(), pick(w, []string{"ok", "error"}))
	case emulator.Rules:
		w.server.TestRule(r.id(), pick(w, []string{"success", "failed"}))
	case emulator.Checks:
		w.server.Evaluate(r.id(), "singleton", pick(w, []string{"healthy", "down"}))
	default:
		return
	}
	w.tally["background writes"]++
}

// personActs does something to an object between two of Terraform's commands. It returns what a refusal must name.
func (w *world) personActs(r *resource) (attribute string) {
	object, live := w.server.Object(r.collection(), r.id())
	switch roll := w.random.IntN(10); {
	case !live:
		return ""
	case r.keepsRules() && roll > 4:
		return w.personTouchesRule(r, false)
	case r.isRoute() && roll > 5:
		w.personEditsPolicy(object.Text(policyField))
		return ""
	case r.isRoute() && roll > 0 && roll < 4:
		if !r.stale && object["enabled"] == true {
			w.server.Edit(emulator.Routes, r.id(), emulator.Object{"enabled": false})
			w.edited(r, "enabled", "false")
		}
		return ""
	case roll == 0 && !r.isSingleton():
		w.note("a person deletes %s", r.label)
		w.server.Remove(r.collection(), r.id())
		if clear(r.unseen); r.keepsRules() {
			w.abandonRules(r)
		}
		r.stale = true
		w.tally["people's edits"]++
		return ""
	case roll < 4 && r.Material != nil:
		w.personRotates(r, object)
		return r.Material.Marker
	// An edit back to what state holds looks like the server's own write, so only the first flip counts.
	case roll < 4 && r.Switch != "" && !r.stale:
		w.server.Edit(r.collection(), r.id(), r.switchTo(!r.switched(object)))
		w.edited(r, r.Switch, fmt.Sprint(!r.switched(object)))
		return ""
	case len(r.fields) == 0:
		return ""
	}
	return w.personEdits(r, r.id(), r.fields)
}

// personCutsIn edits an object in the midst of an apply. It keeps the name, by which a lost create is found.
func (w *world) personCutsIn(r *resource, id string) {
	object, live := w.server.Object(r.collection(), id)
	switch {
	case !live, len(r.fields) == 0:
	// A replay shows the secret as it is now, so a rotation between ours and its replay cannot be told from ours.
	case r.Rotate != nil && id == r.id() && w.landed()["rotate"] == 0 && w.chance(0.3):
		w.personRotates(r, object)
	default:
		w.personEdits(r, id, slices.DeleteFunc(slices.Clone(r.fields), func(field string) bool { return field == nameField }))
	}
}

func (w *world) personEdits(r *resource, id string, among []string) (field string) {
	field, edit := pick(w, among), emulator.Object{}
	w.setFresh(r, edit, field)
	w.server.Edit(r.collection(), id, edit)
	w.edited(r, field, fmt.Sprint(edit[field]))
	return field
}

func (w *world) personRotates(r *resource, object emulator.Object) {
	w.serial++
	theirs := fmt.Sprintf("theirs-%d", w.serial)
	if r.Material.Embedded() {
		document, _ := object[r.Material.Name].(map[string]any)
		document[r.materialKey()] = theirs
		w.server.Edit(r.collection(), r.id(), emulator.Object{r.Material.Name: document})
	} else {
		w.server.Rotate(r.id(), map[string]string{r.materialKey(): theirs})
	}
	w.edited(r, material, theirs)
}

func (w *world) edited(r *resource, field, value string) {
	w.note("a person sets %s of %s to %s", field, r.label, value)
	r.unseen[field], r.stale = value, true
	w.tally["people's edits"]++
}
