package monitoring

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
)

// Route chooses alerts, and names the policy that tells people of them.
type Route struct {
	ID, Name, PolicyID         string
	Enabled, Continue          bool
	Priority, GroupWaitSeconds int64
	Match                      Expression
	HasSchedule                bool
}

// Policy is an escalation policy.
type Policy struct {
	ID, Name                           string
	RepeatCount, RepeatIntervalSeconds int64
	ResolveNotifies                    bool
	Steps                              []Step // by number
}

// Step is one step of a policy.
type Step struct {
	ID                   string
	Number, DelaySeconds int64
	Condition            string
	Channels             []string // IDs, sorted
}

// Channel is where messages go.
type Channel struct {
	ID, Name         string
	Enabled, Failing bool
}

// Fault says why a channel is not expected to reach anyone; "" when it is.
func (c Channel) Fault() string {
	if !c.Enabled {
		return "disabled"
	}
	return map[bool]string{true: "failing"}[c.Failing]
}

// Routing is all that stands between an alert and a person. Policies and channels are by ID.
type Routing struct {
	Routes   []Route
	Policies map[string]Policy
	Channels map[string]Channel
	// LinksKnown is false where steps' channels were not read, or the server will not show them.
	LinksKnown bool
}

// EmptyCauses names both causes of lists that are empty, since one that an account may not view looks the same.
// It is "" when the server shows a channel.
func (r Routing) EmptyCauses() string {
	switch {
	case len(r.Channels) > 0:
		return ""
	case len(r.Routes)+len(r.Policies) > 0:
		return "The server shows no channel: either it has none, or this account lacks notifications.channels.view."
	}
	return "The server shows no route, policy or channel: either it has none, or this account lacks notifications.routes.view and notifications.channels.view."
}

// Ordered returns the enabled routes as they are tried.
func (r Routing) Ordered() []Route {
	routes := slices.DeleteFunc(slices.Clone(r.Routes), func(route Route) bool { return !route.Enabled })
	slices.SortFunc(routes, func(x, y Route) int { return cmp.Or(cmp.Compare(x.Priority, y.Priority), cmp.Compare(x.ID, y.ID)) })
	return routes
}

// Taker is a route that takes an alert, or may.
type Taker struct {
	Route
	// Doubt is the field that decides whether the route matches; "" if it is sure to.
	Doubt string
}

// Choose returns the routes that may take an alert, up to the one that is sure to end the search.
func (r Routing) Choose(alert Alert) (takers []Taker) {
	for _, route := range r.Ordered() {
		switch Matches(route.Match, alert) {
		case No:
		case Maybe:
			tests := Tests(route.Match, false)
			takers = append(takers, Taker{route, tests[slices.IndexFunc(tests, func(t Test) bool { return t.holds(alert) == Maybe })].Field})
		case Yes:
			if takers = append(takers, Taker{Route: route}); !route.Continue {
				return takers
			}
		}
	}
	return takers
}

// StartsAtOnce reports a policy with a step that is due when the alert fires. Without one no later step is sent either.
func (r Routing) StartsAtOnce(p Policy) bool {
	return slices.ContainsFunc(p.Steps, func(s Step) bool { return s.DelaySeconds == 0 && (len(s.Channels) > 0 || !r.LinksKnown) })
}

// Message is one channel being told of an alert. Channel is empty where links are not known.
type Message struct {
	Route        Route
	Channel      Channel
	AfterSeconds int64
	Condition    string
	Sure         bool // false where it hangs on a Taker's Doubt
}

// Delivery is what becomes of an alert.
type Delivery struct {
	Messages []Message // the first round, earliest first
	// WhyNone is a clause that says why nobody is told of the alert, or of some like it; "" if someone always is.
	WhyNone string
	// Blocker is the route that then ends the search; nil if none does.
	Blocker *Route
}

// Follow takes an alert to its channels, along each way that it may go.
func (r Routing) Follow(alert Alert) (d Delivery) {
	takers := r.Choose(alert)
	var sure []Route
	var last *Route
	unless := "" // the first route that may end the search before the present one
	judge := func(condition string, chosen []Route, blocker *Route) {
		if why := r.whyNone(chosen); why != "" && d.WhyNone == "" {
			d.WhyNone, d.Blocker = condition+why, blocker
		}
	}
	for _, taker := range takers {
		d.Messages = append(d.Messages, r.messages(taker.Route, taker.Doubt == "" && unless == "")...)
		switch {
		case taker.Doubt == "":
			if sure = append(sure, taker.Route); !taker.Continue {
				last = &taker.Route
			}
		case !taker.Continue:
			doubt := fmt.Sprintf("only the server can tell whether route %q matches its %s. If it does", taker.Name, taker.Doubt)
			judge(doubt+", ", append(slices.Clone(sure), taker.Route), &taker.Route)
			unless = cmp.Or(unless, doubt+" not, ")
		}
	}
	judge(unless, sure, last)
	if !slices.ContainsFunc(takers, func(t Taker) bool { return r.StartsAtOnce(r.Policies[t.PolicyID]) }) {
		d.Messages = nil
	}
	slices.SortStableFunc(d.Messages, func(x, y Message) int { return cmp.Compare(x.AfterSeconds, y.AfterSeconds) })
	return d
}

// whyNone says why the routes that take an alert tell nobody; "" if they tell someone.
func (r Routing) whyNone(chosen []Route) string {
	switch {
	case len(chosen) == 0:
		return "no route takes it"
	case len(r.Channels) == 0:
		return fmt.Sprintf("route %q takes it, and has no channel that can be seen", chosen[0].Name)
	case !slices.ContainsFunc(chosen, func(route Route) bool { return r.StartsAtOnce(r.Policies[route.PolicyID]) }):
		return fmt.Sprintf("route %q takes it, and has no step with a channel and no delay", chosen[0].Name)
	case !slices.ContainsFunc(chosen, func(route Route) bool { return len(r.messages(route, true)) > 0 }):
		return fmt.Sprintf("route %q takes it, and all its channels are disabled or failing", chosen[0].Name)
	}
	return ""
}

// messages lists a route's steps by working channel. Where links are hidden, any channel that works may be the one.
func (r Routing) messages(route Route, sure bool) (messages []Message) {
	mayWork := !r.LinksKnown && slices.ContainsFunc(slices.Collect(maps.Values(r.Channels)), func(c Channel) bool { return c.Fault() == "" })
	for i, step := range r.Policies[route.PolicyID].Steps {
		message := Message{Route: route, AfterSeconds: step.DelaySeconds, Condition: step.Condition, Sure: sure}
		if i == 0 {
			message.AfterSeconds += route.GroupWaitSeconds
		}
		if mayWork {
			messages = append(messages, message)
		}
		for _, id := range step.Channels {
			if message.Channel = r.Channels[id]; message.Channel.Fault() == "" {
				messages = append(messages, message)
			}
		}
	}
	return messages
}
