package findings

import (
	"fmt"
	"strings"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring/paging"
)

// throttleFindings says what a route's throttle drops. The server compares neither the kind of message nor the alert.
func throttleFindings(route paging.Route) []Finding {
	if route.ThrottleSeconds == 0 || route.Places.DedupeKey.IsUnknown() {
		return nil
	}
	var lost []string
	if route.OwnPolicy.ResolveNotifies {
		lost = append(lost, "the all-clear")
	}
	switch {
	case route.DedupeKey == "":
		lost = append(lost, "the page for a second outage")
	case !route.KeysEachAlert():
		lost = append(lost, "the page for any other alert that has the same dedupe key")
	}
	if len(lost) == 0 {
		return nil
	}
	return []Finding{{
		Code: SwallowedMessage, Path: route.Places.Throttle.At, Summary: "The throttle can swallow a message",
		Detail: fmt.Sprintf("Within %d s of a message, ServiceRadar drops %s, and never sends it later. "+
			"To page only for what stays down, write group_wait_seconds in place of throttle_seconds.",
			route.ThrottleSeconds, strings.Join(lost, " and ")),
	}}
}

// stepsBeforeTheWait finds a later step that is sent while the first is still held back.
func stepsBeforeTheWait(route paging.Route, policy paging.Policy) []Finding {
	for i, step := range policy.Steps {
		if i > 0 && route.GroupWaitSeconds > 0 && step.DelaySeconds <= route.GroupWaitSeconds {
			return []Finding{{
				Code: FallingDelay, Path: route.Places.GroupWait.At, Summary: fmt.Sprintf("Step %d is due before group_wait_seconds is over", i+1),
				Detail: fmt.Sprintf("Only the first step is held back, so this one pages for a blip. Give it a delay above %d.", route.GroupWaitSeconds),
			}}
		}
	}
	return nil
}

func idleRepeatInterval(route paging.Route) []Finding {
	if route.OwnPolicy.RepeatCount > 0 || route.OwnPolicy.RepeatIntervalSeconds == 0 {
		return nil
	}
	return []Finding{{
		Code: IgnoredArgument, Path: route.Places.RepeatInterval.At, Summary: "repeat_interval_seconds has no effect",
		Detail: "Nothing is repeated unless repeat_count is above 0. Say how many reminders to send.",
	}}
}
