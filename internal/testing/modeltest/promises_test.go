package modeltest

import (
	"cmp"
	"fmt"
	"maps"
	"net/http"
	"path"
	"slices"
	"strconv"
	"strings"
)

// The promises. The last keeps a provider that refuses everything from passing.
const (
	exactlyOnce = "every write happens exactly once"
	editsStand  = "nobody's edit is overwritten"
	nothingLost = "state never loses a live object"
	ridesOut    = "a passing fault fails nothing"
)

func (w *world) broke(promise, format string, arguments ...any) {
	w.t.Helper()
	w.t.Fatalf("broken promise: %s: %s\n\nThe end of the history:\n%s", promise, fmt.Sprintf(format, arguments...),
		strings.Join(w.history[max(len(w.history)-40, 0):], "\n"))
}

// landed counts the requests of the last call that changed the server, by method or by action.
func (w *world) landed() map[string]int {
	counts := map[string]int{}
	for _, request := range w.server.Requests() {
		if !request.Changed {
			continue
		}
		if w.call.resource.keepsRules() && isRulePath(request.Path) {
			if write := w.ruleWrite(request); write != "" {
				counts[write]++
			}
		} else if isPolicyPath(request.Path) {
			counts[request.Method+" of "+string(request.Body)]++
		} else if action := path.Base(request.Path); slices.Contains([]string{"rotate", "enable", "disable", "reactivate", "deactivate"}, action) {
			counts[action]++
		} else {
			counts[request.Method]++
		}
	}
	return counts
}

// strays are the objects that are neither the server's own nor accounted for by a resource.
func (w *world) strays(of *resource) (ids []string) {
	for _, object := range w.server.Objects(of.collection()) {
		id := object.Text(of.Key)
		if !w.preexisting[id] && !isChecksRule(object) && !isParked(object) && !slices.ContainsFunc(w.resources, func(r *resource) bool { return r.id() == id || r.unrecorded == id }) {
			ids = append(ids, id)
		}
	}
	return ids
}

// onServer is a field of a resource's object, or its material.
func (w *world) onServer(r *resource, field string) (value string, live bool) {
	id := cmp.Or(r.id(), r.unrecorded)
	object, live := w.server.Object(r.collection(), id)
	if live && field == material {
		return w.server.Material(id)[r.materialKey()], true
	}
	if field == r.Switch {
		return fmt.Sprint(r.switched(object)), live
	}
	return fmt.Sprint(object[field]), live
}

// checkWrites follows an apply, whether or not that failed.
func (w *world) checkWrites(r *resource, before instance, failure string) {
	landed := w.landed()
	for kind, count := range landed {
		// A server that generates the rule for down undoes a write of it at the write of the check.
		if redone := w.generatesRules && count == 2 && kind == w.patchOfDownRule(); count > 1 && !redone {
			w.broke(exactlyOnce, "%s of %s landed %d times", kind, r.label, count)
		}
		w.tally["writes"]++
	}
	if landed[http.MethodPost] > 0 && r.unrecorded != "" {
		w.broke(exactlyOnce, "%s was created again", r.label)
	}
	rotates := r.config != nil && r.Material != nil && fmt.Sprint(r.config[r.Material.Version()]) != before.text(r.Material.Version())
	if landed["rotate"] > 0 && !rotates {
		w.broke(exactlyOnce, "%s was rotated unasked", r.label)
	}
	if failure != "" || r.config == nil || r.stale {
		return
	}
	want := map[string]string{}
	for _, field := range r.fields {
		want[field] = fmt.Sprint(r.config[field])
	}
	if r.Switch != "" {
		want[r.Switch] = fmt.Sprint(r.config[r.Switch] != false)
	}
	if rotates {
		values, _ := r.config[r.Material.WriteOnly()].(map[string]string)
		want[material] = values[r.materialKey()]
	}
	for field, wanted := range want {
		if got, _ := w.onServer(r, field); got != wanted {
			w.broke(exactlyOnce, "the apply succeeded, but %s of %s is %s and not %s", field, r.label, got, wanted)
		}
	}
}

// checkUntouched follows a call that must leave the server as it was.
func (w *world) checkUntouched(r *resource, verb string) {
	if landed := w.landed(); len(landed) > 0 {
		w.broke(exactlyOnce, "the %s of %s wrote %v", verb, r.label, landed)
	}
}

// checkDeactivated follows the destroy of a user, who stays on the server and keeps the address.
func (w *world) checkDeactivated(r *resource, id string) {
	object, live := w.server.Object(r.collection(), id)
	if live && r.switched(object) {
		w.broke(nothingLost, "%s left state, and is still active", r.label)
	}
	for field, theirs := range r.unseen {
		if live && field != r.Switch && fmt.Sprint(object[field]) != theirs {
			w.broke(editsStand, "a person set %s of %s to %s, and it is now %v", field, r.label, theirs, object[field])
		}
	}
	clear(r.unseen)
	w.serial++
	w.preexisting[id], r.first["email"] = true, fmt.Sprintf("User-%d@example.com", w.serial)
}

// checkRefusal follows an apply that a person's edit came before.
func (w *world) checkRefusal(r *resource, edited, failure string, stormy bool) {
	if landed := w.landed(); len(landed) > 0 {
		w.broke(editsStand, "%s of %s changed after the plan, and the apply still wrote %v", edited, r.label, landed)
	}
	// Of two edits, a refusal names the first that it meets.
	named := strings.Contains(failure, edited) || slices.ContainsFunc(slices.Collect(maps.Keys(r.unseenRules)), func(name string) bool {
		return strings.Contains(failure, strconv.Quote(name))
	})
	if failure == "" || !stormy && !named {
		w.broke(editsStand, "%s of %s changed after the plan, and the apply said %q", edited, r.label, failure)
	}
}

// checkObject follows every call. A failed create may leave an object only if it says so.
func (w *world) checkObject(r *resource, failure string) {
	w.checkRuleEdits(r)
	for _, id := range w.strays(r) {
		admitted := strings.Contains(failure, "may have created") || strings.Contains(failure, fmt.Sprintf("id = %q", id))
		if !admitted || r.state.exists() || r.unrecorded != "" {
			w.broke(nothingLost, "%s %s is on the server and not in state. The provider said %q", r.Noun, id, failure)
		}
		r.unrecorded = id
		w.tally["creates left to reconcile"]++
	}
	for field, theirs := range r.unseen {
		if got, live := w.onServer(r, field); !live || got != theirs {
			w.broke(editsStand, "a person set %s of %s to %s, and it is now %s", field, r.label, theirs, got)
		}
		if r.state.text(field) == theirs {
			delete(r.unseen, field)
		}
	}
}
