package audit

import (
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/command/inventory"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring/paging"
)

// pausedChecks has a note if any check is disabled, since a pause has no end time and is easily forgotten.
func pausedChecks(checks map[string]paging.Check) []string {
	var names []string
	for _, slug := range slices.Sorted(maps.Keys(checks)) {
		if checks[slug].IsPaused {
			names = append(names, strconv.Quote(inventory.Printable(checks[slug].Name)))
		}
	}
	if len(names) == 0 {
		return nil
	}
	return []string{fmt.Sprintf("Disabled, so neither watched nor audited: %s, %s.", count(len(names), "check"), Report{}.firstFew(names))}
}
