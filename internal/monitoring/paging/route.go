package paging

import (
	"regexp"
	"slices"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring"
)

// AlertKey is the dedupe_key_template that gives each alert a key of its own.
const AlertKey = "{{ alert.id }}"

// Route chooses alerts, and names the policy that tells people of them. What is null or unknown is left at zero, and
// Places says which. A route that is yet to be made has no ID.
type Route struct {
	ID, Name, PolicyID string
	Enabled, Continue  bool
	Match              Expression
	HasSchedule        bool
	// DedupeKey is the template of the key under which messages are throttled and grouped; "" for the server's own.
	DedupeKey string

	Priority, GroupWaitSeconds, GroupIntervalSeconds, ThrottleSeconds int64

	// KeepsMatch says that a plan leaves the match as the server has it.
	KeepsMatch bool
	// OwnPolicy is what a configuration's steps stand for, with the names of its channels in place of their IDs.
	OwnPolicy Policy
	// OwnPolicyIsKnown says that nothing in OwnPolicy is known only after apply.
	OwnPolicyIsKnown bool

	Places RoutePlaces

	// plannedPolicy is OwnPolicy with the IDs of its channels, once the route is in a Routing.
	plannedPolicy *Policy
}

// RoutePlaces says where a route's arguments are written, and whether they are known.
type RoutePlaces struct {
	Name, Match, Priority, Continue, PolicyID, Steps, RepeatInterval, DedupeKey, Throttle, GroupWait monitoring.Place
}

// Subject names the route.
func (r *Route) Subject() Subject { return Subject{Kind: RouteKind, Key: r.Name} }

var alertIDPlaceholder = regexp.MustCompile(`\{\{\s*alert\.id\s*\}\}`)

// KeysEachAlert reports a route under which no two alerts share a dedupe key.
func (r *Route) KeysEachAlert() bool { return alertIDPlaceholder.MatchString(r.DedupeKey) }

// HasUnknownPolicy reports a route of a plan whose steps, or whose policy, are known only after apply.
func (r *Route) HasUnknownPolicy() bool {
	if r.Places.Steps.IsNull() {
		return r.Places.PolicyID.IsUnknown()
	}
	return !r.OwnPolicyIsKnown
}

// IsUndecided reports a route of a plan of which only the apply can tell which alerts it gets.
func (r *Route) IsUndecided() bool { return r.Match.isUnknown || r.Places.Priority.IsUnknown() }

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
