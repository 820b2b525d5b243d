package modeltest

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/families"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/emulator"
)

// The promises about routes, beside those that every family keeps.
const (
	wholePolicy = "a route never points at a half-made policy"
	parked      = "a destroyed route is parked"
)

const stepsField, policyField = "steps", "escalation_policy_id"

type step struct {
	Channels     []string `json:"channels"`
	DelaySeconds int64    `json:"delay_seconds"`
}

var (
	channelNames = []string{"chat", "manager", "pager"}
	// stepChoices are few, so that a content returns and two routes share one. Channels are sorted.
	stepChoices = [][]step{
		{{[]string{"pager"}, 0}},
		{{[]string{"chat", "pager"}, 0}},
		{{[]string{"pager"}, 0}, {[]string{"chat", "manager"}, 900}},
		{{[]string{"chat"}, 0}, {[]string{"pager"}, 300}, {[]string{"manager"}, 900}},
	}
)

// policyEdit is a policy that a person has edited, with the steps that it showed before.
type policyEdit struct{ id, was string }

func (r *resource) isRoute() bool { return r.Family == families.NotificationRoute }

func isPolicyPath(path string) bool { return strings.Contains(path, "/notification-escalation-") }

func (w *world) rowsWith(c emulator.Collection, field, value string) []emulator.Object {
	return slices.DeleteFunc(w.server.Objects(c), func(row emulator.Object) bool { return row.Text(field) != value })
}

func number(row emulator.Object, field string) int64 {
	value, _ := strconv.ParseInt(fmt.Sprint(row[field]), 10, 64)
	return value
}

// stepsOf reads a policy from the server's rows.
func (w *world) stepsOf(policy string) (steps []step) {
	rows := w.rowsWith(emulator.Steps, "policy_id", policy)
	slices.SortFunc(rows, func(a, b emulator.Object) int { return cmp.Compare(number(a, "step_number"), number(b, "step_number")) })
	for _, row := range rows {
		held := step{DelaySeconds: number(row, "delay_seconds")}
		for _, link := range w.rowsWith(emulator.StepChannels, "step_id", row.Text("id")) {
			channel, _ := w.server.Object(emulator.Channels, link.Text("channel_id"))
			held.Channels = append(held.Channels, channel.Text(nameField))
		}
		slices.Sort(held.Channels)
		steps = append(steps, held)
	}
	return steps
}

// visible is as much of a policy as the API shows.
func (w *world) visible(policy string) string {
	steps := w.stepsOf(policy)
	for i := range steps {
		if w.hiddenLinks {
			steps[i].Channels = nil
		}
	}
	return fmt.Sprint(steps)
}

// holds compares a policy with a route's steps. Where links are hidden, the channels of an edited policy need only pass excused.
func (w *world) holds(policy string, r *resource, excused func(held, wanted []string) bool) bool {
	wanted, _ := r.config[stepsField].([]step)
	return slices.EqualFunc(w.stepsOf(policy), wanted, func(held, wanted step) bool {
		return held.DelaySeconds == wanted.DelaySeconds &&
			(slices.Equal(held.Channels, wanted.Channels) || w.hiddenLinks && w.tampered[policy] && excused(held.Channels, wanted.Channels))
	})
}

// policiesInUse gives each route's policy, by the route's ID.
func (w *world) policiesInUse() map[string]string {
	policies := map[string]string{}
	for _, route := range w.server.Objects(emulator.Routes) {
		policies[route.Text("id")] = route.Text(policyField)
	}
	return policies
}

// personEditsPolicy changes a step or a link, of the policy or sometimes of one that may be out of use.
func (w *world) personEditsPolicy(policy string) {
	if w.chance(0.3) {
		policy = pick(w, w.server.Objects(emulator.Policies)).Text("id")
	}
	steps := w.rowsWith(emulator.Steps, "policy_id", policy)
	if len(steps) == 0 {
		return
	}
	inUse := w.policiesInUse()
	for _, r := range w.resources {
		if r.isRoute() && inUse[cmp.Or(r.id(), r.unrecorded)] == policy {
			if r.stale = true; r.unseenPolicy.id != policy {
				r.unseenPolicy = policyEdit{policy, w.visible(policy)}
			}
		}
	}
	id, channel := pick(w, steps).Text("id"), pick(w, w.server.Objects(emulator.Channels)).Text("id")
	links := w.rowsWith(emulator.StepChannels, "step_id", id)
	w.serial++
	switch roll := w.random.IntN(5); {
	case roll == 0:
		w.server.Remove(emulator.Steps, id)
	case roll == 1:
		w.server.Edit(emulator.Steps, id, emulator.Object{"delay_seconds": 1000 + w.serial})
	case roll == 2 && len(links) > 0:
		w.server.Remove(emulator.StepChannels, pick(w, links).Text("id"))
	case roll == 3 && !slices.ContainsFunc(links, func(link emulator.Object) bool { return link.Text("channel_id") == channel }):
		w.server.Insert(emulator.StepChannels, emulator.Object{"step_id": id, "channel_id": channel})
	default:
		w.server.Insert(emulator.Steps, emulator.Object{"policy_id": policy, "step_number": 1000 + w.serial, "delay_seconds": 1000 + w.serial})
	}
	w.tampered[policy] = true
	w.note("a person leaves the policy %s as %v", policy, w.stepsOf(policy))
	w.tally["people's edits of a route's policy"]++
}

// watchPolicies comes before each request of an apply and after the last, since an alert can fire at any of those moments.
func (w *world) watchPolicies(c *call) {
	if c.policiesBefore == nil || c.halfMade != "" {
		return
	}
	lacksNone := func(held, wanted []string) bool {
		return !slices.ContainsFunc(wanted, func(name string) bool { return !slices.Contains(held, name) })
	}
	for route, policy := range w.policiesInUse() {
		if c.policiesBefore[route] != policy && !w.holds(policy, c.resource, lacksNone) {
			c.halfMade = fmt.Sprintf("%s was given %v for %v", c.resource.label, w.stepsOf(policy), c.resource.config[stepsField])
		}
	}
}

// checkRouteAfterApply follows an apply of a route, whether or not that failed.
func (w *world) checkRouteAfterApply(r *resource, c *call, before instance, failure string) {
	if w.watchPolicies(c); c.halfMade != "" {
		w.broke(wholePolicy, "%s", c.halfMade)
	}
	id, edit := before.text(r.Key), r.unseenPolicy
	if now := w.policiesInUse()[id]; c.policiesBefore[id] == edit.id && now != edit.id && w.visible(edit.id) != edit.was {
		w.broke(editsStand, "a person changed the steps of %s from %s to %s, and it now has another policy", r.label, edit.was, w.visible(edit.id))
	}
	contents := map[string]bool{}
	for _, policy := range w.server.Objects(emulator.Policies) {
		if name := policy.Text(nameField); !w.tampered[policy.Text("id")] {
			content := strings.TrimRight(name, "0123456789")
			if contents[content] {
				w.broke(exactlyOnce, "%s is the second policy of its content that nobody has edited", name)
			}
			contents[content] = true
		}
	}
	if failure == "" && !r.stale && r.config != nil {
		w.checkRoute(r)
		w.checkSettled(r)
	}
}

// checkRoute holds the server's route to the configuration.
func (w *world) checkRoute(r *resource) {
	w.tally["comparisons of a route's policy"]++
	route, _ := w.server.Object(emulator.Routes, r.id())
	if policy := route.Text(policyField); route["enabled"] != true || !w.holds(policy, r, func(_, _ []string) bool { return true }) {
		w.broke(settles, "nothing is left to do for %s, but the server has %v with %v", family.Document(r.config), route, w.stepsOf(policy))
	}
}

// isParked reports a route that matches nothing, under a name that no other will want.
func isParked(route emulator.Object) bool {
	const parkedMatch = `{"all":[{"equals":"parked","field":"alert.status"}]}`
	return family.Document(route["match_expression"]) == parkedMatch && strings.Contains(route.Text(nameField), route.Text("id"))
}

// checkParked follows the destroy of a route, whose row stays on the server unless it was lost before.
func (w *world) checkParked(r *resource, id string) {
	route, live := w.server.Object(emulator.Routes, id)
	if live && !isParked(route) {
		w.broke(parked, "%s left state as %v", r.label, route)
	}
	for field, theirs := range r.unseen {
		if live && fmt.Sprint(route[field]) != theirs {
			w.broke(editsStand, "a person set %s of %s to %s, and it is now %v", field, r.label, theirs, route[field])
		}
	}
	clear(r.unseen)
	w.preexisting[id], r.unseenPolicy = true, policyEdit{}
}
