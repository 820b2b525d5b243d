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

// IsBlank reports no route, policy or channel at all, which is also what an account sees that may view none.
func (r Routing) IsBlank() bool { return len(r.Routes)+len(r.Policies)+len(r.Channels) == 0 }

// BlankCauses names both causes of IsBlank.
const BlankCauses = "The server shows no route, policy or channel: either it has none, or this account lacks notifications.routes.view and notifications.channels.view."

// Ordered returns the enabled routes as they are tried.
func (r Routing) Ordered() []Route {
	routes := slices.DeleteFunc(slices.Clone(r.Routes), func(route Route) bool { return !route.Enabled })
	slices.SortFunc(routes, func(x, y Route) int { return cmp.Or(cmp.Compare(x.Priority, y.Priority), cmp.Compare(x.ID, y.ID)) })
	return routes
}

// Choose returns the routes that take an alert.
func (r Routing) Choose(alert Alert) (chosen []Route) {
	for _, route := range r.Ordered() {
		if Matches(route.Match, alert) {
			if chosen = append(chosen, route); !route.Continue {
				break
			}
		}
	}
	return chosen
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
}

// Follow returns the first round of messages that would reach someone or, if there are none, a clause that says why.
func (r Routing) Follow(alert Alert) (messages []Message, whyNone string) {
	chosen := r.Choose(alert)
	if len(chosen) == 0 {
		return nil, "no route takes it"
	}
	if !slices.ContainsFunc(chosen, func(route Route) bool { return r.StartsAtOnce(r.Policies[route.PolicyID]) }) {
		return nil, fmt.Sprintf("route %q takes it, and has no step with a channel and no delay", chosen[0].Name)
	}
	// Where links are hidden, any channel that works may be the one.
	mayWork := len(r.Channels) == 0 || slices.ContainsFunc(slices.Collect(maps.Values(r.Channels)), func(c Channel) bool { return c.Fault() == "" })
	for _, route := range chosen {
		for i, step := range r.Policies[route.PolicyID].Steps {
			message := Message{Route: route, AfterSeconds: step.DelaySeconds, Condition: step.Condition}
			if i == 0 {
				message.AfterSeconds += route.GroupWaitSeconds
			}
			if !r.LinksKnown && mayWork {
				messages = append(messages, message)
			}
			for _, id := range step.Channels {
				if message.Channel = r.Channels[id]; message.Channel.Fault() == "" {
					messages = append(messages, message)
				}
			}
		}
	}
	if len(messages) == 0 {
		return nil, fmt.Sprintf("route %q takes it, and all its channels are disabled or failing", chosen[0].Name)
	}
	slices.SortStableFunc(messages, func(x, y Message) int { return cmp.Compare(x.AfterSeconds, y.AfterSeconds) })
	return messages, ""
}
