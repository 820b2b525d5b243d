package findings

import (
	"fmt"
	"maps"
	"slices"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring/paging"
)

func (l *checkLinter) watchesItself() {
	if heartbeat := l.Heartbeat(); heartbeat != nil && l.Slug.IsKnown() && heartbeat.Check.Value == l.Slug.Value {
		l.report(BlindHeartbeat, heartbeat.Check.At, "The heartbeat watches itself",
			"The server gives it a result on every run, so it tells of no dead agent. Name a check whose probes run on the agent.")
	}
}

func heartbeatsOf(estate paging.Estate) []Placed {
	var found []Placed
	for _, slug := range slices.Sorted(maps.Keys(estate.Checks)) {
		if watcher := estate.Checks[slug]; watcher.Watches() != "" {
			watched, exists := estate.Checks[watcher.Watches()]
			found = append(found, OfHeartbeat(watcher, watched, exists)...)
		}
	}
	return found
}

// OfHeartbeat holds a heartbeat against the check that it watches, if that exists.
func OfHeartbeat(watcher, watched paging.Check, exists bool) []Placed {
	heartbeat := watcher.Heartbeat
	if !exists {
		return []Placed{onHeartbeat(watcher, Finding{
			Code: BlindHeartbeat, Path: heartbeat.Check.At, Summary: fmt.Sprintf("The watched check %q does not exist", watcher.Watches()),
			Detail: "The heartbeat stays healthy whatever becomes of the agent. Give it the slug of a check whose probes run on that agent.",
		})}
	}
	allowed := 60 * heartbeat.Minutes()
	if heartbeat.MaxAgeSeconds.IsUnknown() || allowed >= watched.LongestGapSeconds {
		return nil
	}
	return []Placed{onHeartbeat(watcher, Finding{
		Code: HastyHeartbeat, Path: heartbeat.Check.At, Summary: fmt.Sprintf("Check %q cannot keep the heartbeat's age", watched.Slug),
		Detail: fmt.Sprintf("Its schedule leaves up to %d s between results, and the heartbeat allows %d s, so it would page while the agent is alive. "+
			"Write max_age_seconds = %d, which also allows for a missed run, or shorten that check's interval_seconds.",
			watched.LongestGapSeconds, allowed, 2*watched.LongestGapSeconds),
	})}
}

// OfResumedCheck is the finding of a heartbeat whose check a plan enables again.
func OfResumedCheck(watcher paging.Check) Placed {
	return onHeartbeat(watcher, Finding{
		Code: TrippedHeartbeat, Path: watcher.Heartbeat.Check.At, Summary: fmt.Sprintf("Resuming check %q can trip its heartbeat", watcher.Watches()),
		Detail: fmt.Sprintf("The check keeps its last result, and an agent can take five minutes to run it again. If that result is over %d min old, "+
			"the heartbeat pages meanwhile. To avoid that, keep the heartbeat disabled until the check has reported.", watcher.Heartbeat.Minutes()),
	})
}

func onHeartbeat(watcher paging.Check, f Finding) Placed {
	watched := paging.Subject{Kind: paging.CheckKind, Key: watcher.Watches()}
	return Placed{Finding: f, Subject: watcher.Subject(), Involves: []paging.Subject{watcher.Subject(), watched}}
}
