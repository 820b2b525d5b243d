package findings

import "strings"

// Cause is the likely reason why a link between a probe and a person is broken, and what to do about it.
type Cause struct {
	Why, Remedy string
}

// String is both, as sentences.
func (c Cause) String() string { return strings.TrimSpace(c.Why + " " + c.Remedy) }

// WhyNoVerdict is for a check that the server evaluates by itself, and has not.
func WhyNoVerdict() Cause {
	return Cause{
		Why:    "The server's jobs are probably not running: some releases have no worker for the queue of checks.",
		Remedy: "Look at the server's job queues, or upgrade it.",
	}
}

// WhyNoAlert is for a check that is down, and whose rule has raised nothing.
func WhyNoAlert() Cause {
	return Cause{
		Why: "The server probably evaluates no alert rule, as is the case after an upgrade. " +
			"Or the rule was made after the check went down, or the device is out of service.",
		Remedy: "Set SERVICERADAR_ALERT_EVALUATION_MODE=active on the server.",
	}
}

// WhyNoDelivery is for an alert for which no route has queued anything.
func WhyNoDelivery() Cause {
	return Cause{
		Why:    "No route took the alert, or the one that did has no step with a channel and no delay.",
		Remedy: "Add a route for its labels and severity. `audit` says which routes take what.",
	}
}

// WhyFailed is for a message that a channel has refused for good.
func WhyFailed() Cause {
	return Cause{Why: "The channel is failing: its destination did not accept the message.", Remedy: "Test the channel in the UI, and mend it there."}
}

// WhyPending is for a message that has waited for longer than anyone looked.
func WhyPending() Cause {
	return Cause{
		Why:    "The message is still held back or being retried, so the channel may be failing or the server's jobs not running.",
		Remedy: "Look at the deliveries in the UI.",
	}
}

// WhyUnseen is for a message of which the server shows nothing, to an account that cannot ask about deliveries.
func WhyUnseen() Cause {
	return Cause{
		Why:    "No route took the alert, or a silence or a disabled provider held the message back.",
		Remedy: "Look at the deliveries in the UI, or give this account notifications.deliveries.view.",
	}
}

// Throttled is the suppression of a message that follows another too soon.
const Throttled = "throttled"

// Suppression is one reason for which the server withholds a message.
type Suppression struct {
	Reason string
	Cause
}

// Suppressions lists the reasons, the likeliest first.
var Suppressions = []Suppression{
	{"silence", Cause{"A silence matches the alert.", "End the silence in the UI. What fell due during it is not sent later."}},
	{"channel_disabled", Cause{"The channel, or its provider, is disabled.", "Enable it in the UI."}},
	{Throttled, Cause{
		"A throttle or a cooldown dropped the message, since another had the same dedupe key.",
		"Leave out the route's throttle_seconds and dedupe_key_template.",
	}},
	{"schedule", Cause{"The route sends only within its schedule.", "Add a route with continue = true for the other hours."}},
	{"device_out_of_service", Cause{"The alert's device is out of service.", "Put it back in service, or stop checking it."}},
	{"snoozed", Cause{"Someone has snoozed the alert.", ""}},
	{"acknowledged", Cause{"Someone acknowledged the alert before the message was sent.", ""}},
}
