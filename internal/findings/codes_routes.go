package findings

// The codes of notification routes, and of the way from a check to a person.
var (
	NoFirstStep      = define("no_first_step", Error, "No step with a channel has `delay_seconds` 0, so no step is ever sent")
	UnknownChannel   = defineFinal("unknown_channel", "No channel has this name")
	RepeatUnderFloor = define("repeat_under_floor", Error,
		"`repeat_interval_seconds` is under the `renotify_seconds` of an enabled alert rule, so the server refuses the policy. "+
			"Accepting it helps only if the same apply lowers that rule's first")
	IdleStep         = define("idle_step", Warning, "A step has no channel, or a policy has no step")
	FallingDelay     = define("falling_delay", Warning, "A step is due before the one above it")
	DeadChannel      = define("dead_channel", Warning, "A channel is disabled or failing")
	UnsetField       = define("unset_field", Warning, "A route tests a field that no alert from a rule has")
	ShadowedRoute    = define("shadowed_route", Warning, "An earlier route takes every alert, or one of equal priority can take the same")
	SwallowedMessage = define("swallowed_message", Warning,
		"A routed rule's `cooldown_seconds` can swallow its all-clear, or the page for a second outage")
	NobodyIsTold = defineGap("nobody_is_told", "No route would deliver an alert")
	NoAlertRule  = defineGap("no_alert_rule", "No alert rule covers a check. Only `audit` reports it")
	StaleVerdict = defineGap("stale_verdict",
		"A check's verdict is older than its schedule allows, as when its agent has died. Only `audit` reports it")
)
