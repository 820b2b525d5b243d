package audit

import (
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/command/inventory"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring/paging"
)

// pausedChecks names the checks that are disabled, since a pause has no end time and is easily forgotten.
func pausedChecks(checks map[string]paging.Check) []string {
	names := []string{}
	for _, slug := range slices.Sorted(maps.Keys(checks)) {
		if checks[slug].IsPaused {
			names = append(names, checks[slug].Name)
		}
	}
	return names
}

// pausedNote is empty if no check is disabled.
func (r Report) pausedNote() []string {
	var names []string
	for _, name := range r.DisabledChecks {
		names = append(names, strconv.Quote(inventory.Printable(name)))
	}
	if len(names) == 0 {
		return nil
	}
	return []string{fmt.Sprintf("Disabled, so neither watched nor audited: %s, %s.", count(len(names), "check"), r.firstFew(names))}
}
