package paging

import (
	"cmp"
	"fmt"
	"slices"
)

// Delivery is what becomes of an alert.
type Delivery struct {
	// Matches are the routes that take the alert, or may, up to the one that is sure to end the search.
	Matches  []RouteMatch
	Messages []Message // the first round, earliest first
	// WhyNone is a clause that says why nobody is told of the alert, or of some like it; "" if someone always is.
	WhyNone string
	// Blocker is the route that then ends the search; nil if none does.
	Blocker *Route
}

// RouteMatch is a route that takes an alert, or may.
type RouteMatch struct {
	*Route
	// UndecidedField is the field that decides whether the route matches; "" if it is sure to.
	UndecidedField string
}

// Message is one channel being told of an alert. Channel is empty where links are not known.
type Message struct {
	Route        *Route
	Channel      Channel
	AfterSeconds int64
	Condition    string
	// Sure is false where the route, or one that could end the search before it, has an undecided field.
	Sure bool
}

// Follow takes an alert to its channels, along each way that it may go.
func (r Routing) Follow(alert Alert) Delivery {
	matches := r.match(alert)
	whyNone, blocker := r.findSilentWay(matches)
	return Delivery{Matches: matches, Messages: r.firstRound(matches), WhyNone: whyNone, Blocker: blocker}
}

func (r Routing) match(alert Alert) []RouteMatch {
	var matches []RouteMatch
	for i := range r.routes {
		route := &r.routes[i]
		if !route.Enabled {
			continue
		}
		switch route.Match.Matches(alert) {
		case Maybe:
			matches = append(matches, RouteMatch{Route: route, UndecidedField: route.Match.undecidedField(alert)})
		case Yes:
			matches = append(matches, RouteMatch{Route: route})
			if !route.Continue {
				return matches
			}
		}
	}
	return matches
}

// mayTake reports whether one of the routes is among an alert's matches. Its own expression settles most alerts.
func (r Routing) mayTake(route *Route, alert Alert) bool {
	if route.Match.Matches(alert) == No {
		return false
	}
	return slices.ContainsFunc(r.match(alert), func(m RouteMatch) bool { return m.Name == route.Name })
}

// findSilentWay looks for a way through the routes that tells nobody. Each undecided route that would end the search
// is one way, and the last is that none of them matches.
func (r Routing) findSilentWay(matches []RouteMatch) (whyNone string, blocker *Route) {
	var sure []*Route
	ifNoneMatches := ""
	for _, match := range matches {
		if match.UndecidedField == "" {
			sure = append(sure, match.Route)
			continue
		}
		if match.Continue {
			continue
		}
		doubt := fmt.Sprintf("only the server can tell whether route %q matches its %s.", match.Name, match.UndecidedField)
		if why := r.whyNone(append(slices.Clone(sure), match.Route)); why != "" {
			return doubt + " If it does, " + why, match.Route
		}
		if ifNoneMatches == "" {
			ifNoneMatches = doubt + " If it does not, "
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
	switch {
	case len(taking) == 0:
		return "no route takes it"
	case len(r.Channels) == 0:
		return fmt.Sprintf("route %q takes it, and has no channel that can be seen", taking[0].Name)
	case !slices.ContainsFunc(taking, r.startsAtOnce):
		return fmt.Sprintf("route %q takes it, and has no step with a channel and no delay", taking[0].Name)
	case !slices.ContainsFunc(taking, r.hasWorkingChannel):
		return fmt.Sprintf("route %q takes it, and all its channels are disabled or failing", taking[0].Name)
	}
	return ""
}

func (r Routing) startsAtOnce(route *Route) bool {
	return r.Policies[route.PolicyID].StartsAtOnce(r.LinksKnown)
}

func (r Routing) hasWorkingChannel(route *Route) bool {
	return slices.ContainsFunc(r.Policies[route.PolicyID].Steps, func(step Step) bool { return len(r.workingChannels(step)) > 0 })
}

// firstRound lists the messages of every route that may take an alert. None is sent unless one is due at once.
func (r Routing) firstRound(matches []RouteMatch) []Message {
	if !slices.ContainsFunc(matches, func(m RouteMatch) bool { return r.startsAtOnce(m.Route) }) {
		return nil
	}
	var messages []Message
	isReached := true
	for _, match := range matches {
		isDecided := match.UndecidedField == ""
		messages = append(messages, r.messages(match.Route, isReached && isDecided)...)
		if !isDecided && !match.Continue {
			isReached = false
		}
	}
	slices.SortStableFunc(messages, func(x, y Message) int { return cmp.Compare(x.AfterSeconds, y.AfterSeconds) })
	return messages
}

func (r Routing) messages(route *Route, sure bool) []Message {
	var messages []Message
	for i, step := range r.Policies[route.PolicyID].Steps {
		after := step.DelaySeconds
		if i == 0 {
			after += route.GroupWaitSeconds
		}
		for _, channel := range r.workingChannels(step) {
			messages = append(messages, Message{Route: route, Channel: channel, AfterSeconds: after, Condition: step.Condition, Sure: sure})
		}
	}
	return messages
}

// workingChannels returns a step's channels that are expected to reach someone. Where links are hidden, any channel
// that works may be the step's, and the zero Channel stands for it.
func (r Routing) workingChannels(step Step) []Channel {
	if !r.LinksKnown {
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
