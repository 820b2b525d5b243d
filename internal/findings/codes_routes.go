package findings

// The codes of notification routes, and of the way from a check to a person.
var (
	NoFirstStep      = define("no_first_step", Error, "No step with a channel has `delay_seconds` 0, so no step is ever sent")
	UnknownChannel   = defineFinal("unknown_channel", "No channel has this name")
	RepeatUnderFloor = define("repeat_under_floor", Error,
		"`repeat_interval_seconds` is under the `renotify_seconds` of an enabled alert rule, so the server refuses the policy. "+
			"Accepting it helps only if the same apply lowers that rule's first")
	IdleStep      = define("idle_step", Warning, "A step has no channel, or a policy has no step")
	FallingDelay  = define("falling_delay", Warning, "A step is due before the one above it, or before `group_wait_seconds` is over")
	DeadChannel   = define("dead_channel", Warning, "A channel is disabled or failing")
	UnsetField    = define("unset_field", Warning, "A route tests a field that no alert from a rule has")
	IdleRoute     = define("idle_route", Warning, "A route matches none of the alerts that the server's checks and rules raise. Those that you have disabled count too")
	ShadowedRoute = defineGap("shadowed_route",
		"An earlier route takes every alert that this one matches. No gap where one of equal priority takes only some")
	UnreachedStep    = defineGap("unreached_step", "A route tests `alert.status`, and no longer matches when a later step is due")
	SwallowedMessage = define("swallowed_message", Warning,
		"A route's throttle, or a routed rule's `cooldown_seconds`, can swallow an all-clear or the page for another outage")
	IdleCooldown    = define("idle_cooldown", Warning, "A rule's `cooldown_seconds` holds no flap back, since each alert has its own dedupe key")
	StretchedRepeat = define("stretched_repeat", Warning, "A rule's `renotify_seconds` is longer than the route's `repeat_interval_seconds`")
	NobodyIsTold    = defineGap("nobody_is_told", "An alert is not sure to reach anyone")
	NoAlertRule     = defineGap("no_alert_rule", "No alert rule covers a check. Only `audit` reports it")
	StaleVerdict    = defineGap("stale_verdict",
		"A check's verdict is older than its schedule allows, as when its agent has died. Only `audit` reports it")
	OutageUntold  = defineGap("outage_untold", "A target is down with no alert, or nothing was sent for an open alert. Only `audit` reports it")
	UnsafeParking = define("unsafe_parking", Warning, "Release 0.3.0 parked a route, and a save in the UI would have it take every alert. Only `audit` reports it")
	RevivedRoute  = defineGap("revived_route", "A route that was destroyed takes alerts again. Only `audit` reports it")
	AbsentAgent   = defineGap("absent_agent", "A check's agent is not enrolled, or not connected. Only `audit` reports it")
	DrillLeft     = register(Code{
		Name: "drill_left", Level: Warning, IsGap: true, IsAlwaysGap: true,
		Meaning: "A drill that was killed has left its check or its rule. Only `audit` reports it",
	})
	Stopped = defineGap("stopped", "Someone has disabled or deleted a check or a rule of a given state. Only `audit` reports it")
)
