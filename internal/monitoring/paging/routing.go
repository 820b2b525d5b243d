package paging

import (
	"cmp"
	"math"
	"slices"
)

// Routing is all that stands between an alert and a person. It is never changed in place.
type Routing struct {
	Policies map[string]Policy  // by ID
	Channels map[string]Channel // by ID
	// LinksKnown is false where steps' channels were not read, or the server will not show them.
	LinksKnown bool

	routes []*Route // in the order in which they are tried
}

// WithRoutes returns the routing with these routes in place of its own.
func (r Routing) WithRoutes(routes []Route) Routing {
	r.routes = make([]*Route, len(routes))
	for i, route := range routes {
		r.routes[i] = &route
	}
	slices.SortStableFunc(r.routes, compareRoutes)
	return r
}

// compareRoutes puts a route of unknown priority first, where it can do the most harm.
func compareRoutes(x, y *Route) int {
	priority := func(route *Route) int64 {
		if route.Places.Priority.IsUnknown() {
			return math.MinInt64
		}
		return route.Priority
	}
	return cmp.Or(cmp.Compare(priority(x), priority(y)), compareAge(x.ID, y.ID), cmp.Compare(x.Name, y.Name))
}

// compareAge puts the older route first. IDs are ordered by time, and a route that has none yet is the newest.
func compareAge(x, y string) int {
	if x == "" || y == "" {
		return cmp.Compare(y, x)
	}
	return cmp.Compare(x, y)
}

// WithRoute returns the routing with a route of a plan in place of any that has its ID or its name.
func (r Routing) WithRoute(route Route) Routing {
	if held, exists := r.Route(route.ID); exists && route.KeepsMatch {
		route.Match = held.Match
	}
	if !route.Places.Steps.IsNull() {
		policy, _ := r.ResolveChannels(route.OwnPolicy)
		route.plannedPolicy = &policy
	}
	r = r.WithoutRoute(route.ID)
	r.routes = slices.DeleteFunc(r.routes, func(other *Route) bool { return other.Name == route.Name })
	position, _ := slices.BinarySearchFunc(r.routes, &route, compareRoutes)
	r.routes = slices.Insert(r.routes, position, &route)
	return r
}

// WithoutRoute returns the routing without the route that has an ID.
func (r Routing) WithoutRoute(id string) Routing {
	r.routes = slices.DeleteFunc(slices.Clone(r.routes), func(route *Route) bool { return id != "" && route.ID == id })
	return r
}

// Routes returns the routes in the order in which they are tried, disabled ones included. Callers must not change them.
func (r Routing) Routes() []*Route { return r.routes }

// Route finds a route by its ID.
func (r Routing) Route(id string) (route *Route, found bool) {
	return r.find(func(route *Route) bool { return id != "" && route.ID == id })
}

// RouteNamed finds a route by its name.
func (r Routing) RouteNamed(name string) (route *Route, found bool) {
	return r.find(func(route *Route) bool { return route.Name == name })
}

func (r Routing) find(isWanted func(*Route) bool) (route *Route, found bool) {
	if i := slices.IndexFunc(r.routes, isWanted); i >= 0 {
		return r.routes[i], true
	}
	return nil, false
}

// PolicyOf returns the policy of one of the routing's routes, and whether its steps' channels are known.
func (r Routing) PolicyOf(route *Route) (policy Policy, linksKnown bool) {
	if route.plannedPolicy != nil {
		return *route.plannedPolicy, true
	}
	return r.Policies[route.PolicyID], r.LinksKnown
}

// ChannelsOf lists the IDs of the channels in the steps of some routes, as far as links are known.
func (r Routing) ChannelsOf(routeIDs []string) []string {
	var ids []string
	for _, route := range r.routes {
		if slices.Contains(routeIDs, route.ID) {
			policy, _ := r.PolicyOf(route)
			for _, step := range policy.Steps {
				ids = append(ids, step.Channels...)
			}
		}
	}
	slices.Sort(ids)
	return slices.Compact(ids)
}

// FirstToCover finds the first earlier route that ends the search for every alert that one of the routing's can match.
func (r Routing) FirstToCover(route *Route) (earlier *Route, found bool) {
	for _, earlier := range r.routes[:max(slices.Index(r.routes, route), 0)] {
		endsTheSearch := earlier.Enabled && !earlier.Continue && !earlier.Places.Continue.IsUnknown()
		if endsTheSearch && !earlier.IsUndecided() && earlier.Match.Covers(route.Match) {
			return earlier, true
		}
	}
	return nil, false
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
