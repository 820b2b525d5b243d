package paging

import (
	"cmp"
	"slices"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring"
)

// Route chooses alerts, and names the policy that tells people of them. What is null or unknown is left at zero, and
// Places says which. A route that is yet to be made has no ID.
type Route struct {
	ID, Name, PolicyID         string
	Enabled, Continue          bool
	Priority, GroupWaitSeconds int64
	Match                      Expression
	HasSchedule                bool

	// OwnPolicy is what a configuration's steps stand for, with the names of its channels in place of their IDs.
	OwnPolicy Policy
	// OwnPolicyIsKnown says that nothing in OwnPolicy is known only after apply.
	OwnPolicyIsKnown bool

	Places RoutePlaces
}

// RoutePlaces says where a route's arguments are written, and whether they are known.
type RoutePlaces struct {
	Name, Match, Priority, Continue, PolicyID, Steps, RepeatInterval monitoring.Place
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

// StartsAtOnce reports a policy with a step that is due when the alert fires. Without one no later step is sent either.
// Where links are not known, each step is taken to have a channel.
func (p Policy) StartsAtOnce(linksKnown bool) bool {
	return slices.ContainsFunc(p.Steps, func(s Step) bool { return s.DelaySeconds == 0 && (len(s.Channels) > 0 || !linksKnown) })
}

// Channel is where messages go.
type Channel struct {
	ID, Name         string
	Enabled, Failing bool
}

// Problem says why a channel is not expected to reach anyone; "" when it is.
func (c Channel) Problem() string {
	switch {
	case !c.Enabled:
		return "disabled"
	case c.Failing:
		return "failing"
	}
	return ""
}

// Routing is all that stands between an alert and a person.
type Routing struct {
	Policies map[string]Policy  // by ID
	Channels map[string]Channel // by ID
	// LinksKnown is false where steps' channels were not read, or the server will not show them.
	LinksKnown bool

	routes []Route // in the order in which they are tried
}

// WithRoutes returns the routing with these routes in place of its own.
func (r Routing) WithRoutes(routes []Route) Routing {
	r.routes = slices.Clone(routes)
	slices.SortStableFunc(r.routes, func(x, y Route) int {
		return cmp.Or(cmp.Compare(x.Priority, y.Priority), compareAge(x.ID, y.ID))
	})
	return r
}

// compareAge puts the older route first. IDs are ordered by time, and a route that has none yet is the newest.
func compareAge(x, y string) int {
	if x == "" || y == "" {
		return cmp.Compare(y, x)
	}
	return cmp.Compare(x, y)
}

// WithRoute returns the routing with a route in place of any that has its ID or its name.
func (r Routing) WithRoute(route Route) Routing {
	others := slices.DeleteFunc(slices.Clone(r.routes), func(other Route) bool {
		return other.Name == route.Name || route.ID != "" && other.ID == route.ID
	})
	return r.WithRoutes(append(others, route))
}

// Routes returns the routes in the order in which they are tried, disabled ones included. Callers must not change it.
func (r Routing) Routes() []Route { return r.routes }

// Route finds a route by its ID.
func (r Routing) Route(id string) (route Route, found bool) {
	for i := range r.routes {
		if id != "" && r.routes[i].ID == id {
			return r.routes[i], true
		}
	}
	return Route{}, false
}

// ResolveChannels gives a route's OwnPolicy the IDs of its channels. It also returns the names that no channel has.
func (r Routing) ResolveChannels(policy Policy) (resolved Policy, unknown []string) {
	idByName := map[string]string{}
	for id, channel := range r.Channels {
		idByName[channel.Name] = id
	}
	policy.Steps = slices.Clone(policy.Steps)
	for i, step := range policy.Steps {
		var ids []string
		for _, name := range step.Channels {
			if id, found := idByName[name]; found {
				ids = append(ids, id)
			} else {
				unknown = append(unknown, name)
			}
		}
		slices.Sort(ids)
		policy.Steps[i].Channels = ids
	}
	return policy, unknown
}

// EmptyCauses names both causes of lists that are empty, since one that an account may not view looks the same.
// It is "" when the server shows a channel.
func (r Routing) EmptyCauses() string {
	switch {
	case len(r.Channels) > 0:
		return ""
	case len(r.routes)+len(r.Policies) > 0:
		return "The server shows no channel: either it has none, or this account lacks notifications.channels.view."
	}
	return "The server shows no route, policy or channel: either it has none, " +
		"or this account lacks notifications.routes.view and notifications.channels.view."
}
