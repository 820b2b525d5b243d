package paging

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring"
)

// Delivery is what becomes of an alert.
type Delivery struct {
	// Matches are the routes that take the alert, or may, up to the one that is sure to end the search.
	Matches []RouteMatch
	// Tied are the routes that match too, and come after that one only because they are younger.
	Tied     []*Route
	Messages []Message // the first round, earliest first
	// WhyNone is a clause that says why nobody is told of the alert, or of some like it; "" if someone always is.
	WhyNone string
	// IsUnsure says that WhyNone is a doubt: someone may be told after all.
	IsUnsure bool
	// Blocker is the route that then ends the search; nil if none does.
	Blocker *Route
}

// RouteMatch is a route that takes an alert, or may.
type RouteMatch struct {
	*Route
	// Doubt is a clause that says why the route may not take the alert; "" if it is sure to.
	Doubt string
}

// Message is one channel being told of an alert. Channel is empty where links are not known.
type Message struct {
	Route        *Route
	Channel      Channel
	AfterSeconds int64
	Condition    string
	// Sure is false where the route may not get the alert.
	Sure bool
	// LostAs is a status that the alert can have when the step is due, and in which the route no longer takes it.
	LostAs string
}

// Delay writes how long after its alert a message is due, as "15 min" or "90 s".
func Delay(seconds int64) string {
	const minute = 60
	if seconds%minute == 0 {
		return fmt.Sprintf("%d min", seconds/minute)
	}
	return fmt.Sprintf("%d s", seconds)
}

// Follow takes an alert to its channels, along each way that it may go.
func (r Routing) Follow(alert Alert) Delivery {
	var d Delivery
	d.Matches, d.Tied = r.match(alert)
	d.Messages = r.firstRound(alert, d.Matches)
	d.WhyNone, d.Blocker = r.findSilentWay(d.Matches)
	isOpen := func(m RouteMatch) bool { return m.Doubt != "" || m.HasUnknownPolicy() }
	d.IsUnsure = d.WhyNone != "" && slices.ContainsFunc(d.Matches, isOpen)
	return d
}

// doubt says that the alert may not be raised at all.
func (d *Delivery) doubt(why string) {
	for i := range d.Messages {
		d.Messages[i].Sure = false
	}
	if d.WhyNone == "" && why != "" {
		d.WhyNone = why
		d.IsUnsure = true
	}
}

// MayTake reports whether the route with an ID gets an alert, or might.
func (r Routing) MayTake(id string, alert Alert) bool {
	matches, _ := r.match(alert)
	return slices.ContainsFunc(matches, func(m RouteMatch) bool { return m.ID == id })
}

func (r Routing) match(alert Alert) (matches []RouteMatch, tied []*Route) {
	var last *Route
	for _, route := range r.routes {
		if last != nil && route.Priority != last.Priority {
			break
		}
		if !route.Enabled {
			continue
		}
		truth := route.Match.Matches(alert)
		switch {
		case truth == No:
		case last != nil:
			tied = append(tied, route)
		case route.IsUndecided():
			matches = append(matches, RouteMatch{route, fmt.Sprintf("only the apply can tell whether route %q gets it.", route.Name)})
		case truth == Maybe:
			matches = append(matches, RouteMatch{route, undecidedMatch(route, alert)})
		default:
			matches = append(matches, RouteMatch{Route: route})
			if !route.Continue {
				last = route
			}
		}
	}
	return matches, tied
}

func undecidedMatch(route *Route, alert Alert) string {
	field, isUnknown := route.Match.undecidedField(alert)
	judge := "the server"
	if isUnknown {
		judge = "the apply"
	}
	return fmt.Sprintf("only %s can tell whether route %q matches its %s.", judge, route.Name, field)
}

// findSilentWay looks for a way through the routes that tells nobody. Each undecided route that would end the search
// is one way, and the last is that none of them matches.
func (r Routing) findSilentWay(matches []RouteMatch) (whyNone string, blocker *Route) {
	var sure []*Route
	ifNoneMatches := ""
	for _, match := range matches {
		if match.Doubt == "" {
			sure = append(sure, match.Route)
			continue
		}
		if !match.Continue {
			if why := r.whyNone(append(slices.Clone(sure), match.Route)); why != "" {
				return match.Doubt + " If it does, " + why, match.Route
			}
		}
		if ifNoneMatches == "" {
			ifNoneMatches = match.Doubt + " If it does not, "
		}
	}
	why := r.whyNone(sure)
	if why == "" {
		return "", nil
	}
	if len(sure) > 0 && !sure[len(sure)-1].Continue {
		blocker = sure[len(sure)-1]
	}
	return ifNoneMatches + why, blocker
}

// whyNone says why the routes that take an alert tell nobody; "" if they tell someone.
func (r Routing) whyNone(taking []*Route) string {
	startsAtOnce := slices.ContainsFunc(taking, r.startsAtOnce)
	unknown := slices.IndexFunc(taking, (*Route).HasUnknownPolicy)
	switch {
	case startsAtOnce && slices.ContainsFunc(taking, r.hasWorkingChannel):
		return ""
	case len(taking) == 0:
		return "no route takes it"
	case unknown >= 0:
		return fmt.Sprintf("route %q takes it, and whom that tells is known only after apply", taking[unknown].Name)
	case len(r.Channels) == 0:
		return fmt.Sprintf("route %q takes it, and has no channel that can be seen", taking[0].Name)
	case !startsAtOnce:
		return fmt.Sprintf("route %q takes it, and has no step with a channel and no delay", taking[0].Name)
	}
	return fmt.Sprintf("route %q takes it, and all its channels are disabled or failing", taking[0].Name)
}

func (r Routing) startsAtOnce(route *Route) bool {
	policy, linksKnown := r.PolicyOf(route)
	return !route.HasUnknownPolicy() && policy.StartsAtOnce(linksKnown)
}

func (r Routing) hasWorkingChannel(route *Route) bool {
	policy, linksKnown := r.PolicyOf(route)
	return slices.ContainsFunc(policy.Steps, func(step Step) bool { return len(r.workingChannels(step, linksKnown)) > 0 })
}

// firstRound lists the messages of every route that may take an alert. None is sent unless one is due at once.
func (r Routing) firstRound(alert Alert, matches []RouteMatch) []Message {
	if !slices.ContainsFunc(matches, func(m RouteMatch) bool { return r.startsAtOnce(m.Route) }) {
		return nil
	}
	var messages []Message
	isReached := true
	for _, match := range matches {
		isDecided := match.Doubt == ""
		messages = append(messages, r.messages(alert, match.Route, isReached && isDecided)...)
		if !isDecided && !match.Continue {
			isReached = false
		}
	}
	slices.SortStableFunc(messages, func(x, y Message) int { return cmp.Compare(x.AfterSeconds, y.AfterSeconds) })
	return messages
}

func (r Routing) messages(alert Alert, route *Route, sure bool) []Message {
	var messages []Message
	policy, linksKnown := r.PolicyOf(route)
	for i, step := range policy.Steps {
		message := Message{Route: route, AfterSeconds: step.DelaySeconds, Condition: step.Condition, LostAs: r.lostAs(alert, route, step)}
		message.Sure = sure && message.LostAs == ""
		if i == 0 {
			message.AfterSeconds += route.GroupWaitSeconds
		}
		for _, message.Channel = range r.workingChannels(step, linksKnown) {
			messages = append(messages, message)
		}
	}
	return messages
}

// lostAs finds a status in which an alert has left a route by the time that a step is due. The server matches an alert
// again for each step.
func (r Routing) lostAs(alert Alert, route *Route, step Step) string {
	for _, later := range alert.whenDue(step) {
		matches, _ := r.match(later)
		if !slices.ContainsFunc(matches, func(m RouteMatch) bool { return m.Route == route }) {
			return monitoring.TextAt(later.Fields, "status")
		}
	}
	return ""
}

// workingChannels returns a step's channels that are expected to reach someone. Where links are hidden, any channel
// that works may be the step's, and the zero Channel stands for it.
func (r Routing) workingChannels(step Step, linksKnown bool) []Channel {
	if !linksKnown {
		for _, channel := range r.Channels {
			if channel.Problem() == "" {
				return []Channel{{}}
			}
		}
		return nil
	}
	var working []Channel
	for _, id := range step.Channels {
		if channel := r.Channels[id]; channel.Problem() == "" {
			working = append(working, channel)
		}
	}
	return working
}
