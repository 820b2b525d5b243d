package emulator

import (
	"slices"
	"time"
)

// Message is something that a channel was sent.
type Message struct {
	// Channel and Route are names, as they were when it was sent.
	Channel, Route string
	Step           int64
	// AllClear says that the alert is over.
	AllClear                     bool
	Title, Description, Severity string
	At                           time.Time
}

// Messages returns what the channels were sent, oldest first. What was withheld or failed is not among them.
func (s *Server) Messages() (messages []Message) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.sweepUntil(s.clock.now())
	for _, d := range s.db.deliveries {
		if d.state == sent {
			messages = append(messages, d.message)
		}
	}
	slices.SortStableFunc(messages, func(a, b Message) int { return a.At.Compare(b.At) })
	return messages
}

type deliveryState string

const (
	queued     deliveryState = "pending"
	sent       deliveryState = "sent"
	failed     deliveryState = "failed"
	suppressed deliveryState = "suppressed"
	cancelled  deliveryState = "cancelled"
)

// deliveryKey leaves out the policy, which is why pointing a route at a new one pages nobody again.
type deliveryKey struct {
	alertID, routeID, dedupeKey, channelID string
	step                                   int64
	due                                    time.Time
}

// delivery is one message to one channel, sent or withheld.
type delivery struct {
	deliveryKey
	policyID         string
	always, allClear bool
	throttle         time.Duration
	state            deliveryState
	suppression      string
	// at is when to send it.
	at      time.Time
	message Message
}

// queue adds a delivery that is not known yet, held back by the route's grouping.
func (s *Server) queue(d delivery, route *row, isFirstStep bool) {
	if slices.ContainsFunc(s.db.deliveries, func(other delivery) bool { return other.deliveryKey == d.deliveryKey }) {
		return
	}
	last := s.lastSent(d)
	if interval := seconds(route.fields.integer("group_interval_seconds")); last.Add(interval).After(d.at) {
		d.at = last.Add(interval)
	} else if last.IsZero() && isFirstStep {
		d.at = d.at.Add(seconds(route.fields.integer("group_wait_seconds")))
	}
	d.state = queued
	d.message.Route = route.fields.Text("name")
	s.db.deliveries = append(s.db.deliveries, d)
}

// lastSent compares neither the route nor the kind of message, so a page can swallow its own all-clear.
func (s *Server) lastSent(d delivery) (last time.Time) {
	for _, other := range s.db.deliveries {
		if other.state == sent && other.dedupeKey == d.dedupeKey && other.channelID == d.channelID && other.step == d.step && other.at.After(last) {
			last = other.at
		}
	}
	return last
}

func (s *Server) sendDue(now time.Time) {
	for i, d := range s.db.deliveries {
		if d.state == queued && !d.at.After(now) {
			s.db.deliveries[i] = s.attempt(d, true)
		}
	}
}

// suppressionOf tests the reasons in the server's order.
func (s *Server) suppressionOf(d delivery, alert Object, channel *row) string {
	switch {
	case s.behavior.get().Silenced:
		return "silence"
	case d.at.Sub(s.lastSent(d)) < d.throttle:
		return "throttled"
	case alert["status"] == "acknowledged" && !d.always:
		return "acknowledged"
	case channel == nil || !channel.fields.flag("enabled"):
		return "channel_disabled"
	}
	return ""
}

// attempt settles a delivery, unless its channel stalls.
func (s *Server) attempt(d delivery, mayFallBack bool) delivery {
	channels, alert := s.table(Channels), s.alert(d.alertID)
	channel := channels.rows[d.channelID]
	d.suppression = s.suppressionOf(d, alert, channel)
	switch {
	case d.suppression != "":
		d.state = suppressed
	case channel.fields.flag("stalls"): // a passing failure, which is tried again
	case channel.fields.flag("refuses"):
		s.replace(channels, channel, channel.with(Object{"health": "failing", "last_failure_at": timestamp(d.at), "last_error": "rejected"}))
		d.state = failed
		if hop := d; mayFallBack && !channel.fields.flag("fail_closed") && channel.fields["fallback_channel_id"] != nil {
			hop.channelID = channel.fields.Text("fallback_channel_id")
			s.db.deliveries = append(s.db.deliveries, s.attempt(hop, false))
		}
	default:
		s.replace(channels, channel, channel.with(Object{"health": "healthy", "last_success_at": timestamp(d.at), "last_error": nil}))
		d.state = sent
		d.message = Message{
			Channel: channel.fields.Text("name"), Route: d.message.Route, Step: d.step, AllClear: d.allClear, At: d.at,
			Title: alert.Text("title"), Description: alert.Text("description"), Severity: alert.Text("severity"),
		}
	}
	return d
}
