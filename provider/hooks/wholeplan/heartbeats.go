package wholeplan

import (
	"maps"
	"slices"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/findings"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring/paging"
)

// heartbeats holds each heartbeat against the check that it watches. Either may be in the plan, or only on the server.
type heartbeats struct {
	// onServer is nil until an edit needs it.
	onServer map[string]paging.Check
	// planned holds the checks that the plan keeps, and replaced the slugs that its checks had before.
	planned           map[string]paging.Check
	replaced, resumed map[string]bool
	// watchers has the slugs that are heartbeats, on the server or in the plan.
	watchers map[string]bool
}

func newHeartbeats() heartbeats {
	return heartbeats{planned: map[string]paging.Check{}, replaced: map[string]bool{}, resumed: map[string]bool{}, watchers: map[string]bool{}}
}

// needsChecks reports an edit that cannot be judged without the checks on the server.
func needsChecks(edit paging.Edit) bool {
	change, isCheck := edit.(paging.CheckEdit)
	return isCheck && change.After != nil && (change.After.Watches() != "" || resumes(change))
}

func resumes(change paging.CheckEdit) bool {
	return change.Before != nil && change.Before.IsPaused && change.After.Enabled && change.Before.Slug == change.After.Slug
}

func (h *heartbeats) add(onServer map[string]paging.Check, edit paging.Edit) {
	if h.onServer == nil && onServer != nil {
		h.onServer = onServer
		for _, check := range onServer {
			h.noteWatcher(check)
		}
	}
	change, _ := edit.(paging.CheckEdit)
	if change.Before != nil {
		h.replaced[change.Before.Slug] = true
	}
	if change.After != nil {
		h.planned[change.After.Slug] = *change.After
		h.resumed[change.After.Slug] = resumes(change)
		h.noteWatcher(*change.After)
	}
}

func (h *heartbeats) noteWatcher(check paging.Check) {
	if check.Watches() != "" {
		h.watchers[check.Slug] = true
	}
}

// find returns a check as the plan leaves it.
func (h *heartbeats) find(slug string) (check paging.Check, exists bool) {
	if check, isPlanned := h.planned[slug]; isPlanned || h.replaced[slug] {
		return check, isPlanned
	}
	check, exists = h.onServer[slug]
	return check, exists
}

func (h *heartbeats) faults() []findings.Placed {
	var found []findings.Placed
	for _, slug := range slices.Sorted(maps.Keys(h.watchers)) {
		watcher, _ := h.find(slug)
		if watcher.Watches() == "" {
			continue
		}
		watched, exists := h.find(watcher.Watches())
		found = append(found, findings.OfHeartbeat(watcher, watched, exists)...)
		if h.resumed[watcher.Watches()] {
			found = append(found, findings.OfResumedCheck(watcher))
		}
	}
	return found
}
