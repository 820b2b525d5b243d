package audit

import (
	"cmp"
	"strings"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring/paging"
)

const (
	nobody = "NOBODY"
	unsure = "UNSURE"
)

// audience says in a line who is told of some alerts, and when.
func audience(alerts []Alert) string {
	var parts []string
	isUnsure := false
	for _, alert := range alerts {
		isUnsure = isUnsure || alert.Unsure
		for _, m := range alert.Told {
			parts = append(parts, m.brief())
		}
	}
	switch {
	case isUnsure && len(parts) > 0:
		return unsure + ": " + strings.Join(parts, ", ")
	case isUnsure:
		return unsure
	case len(parts) == 0:
		return nobody
	}
	return strings.Join(parts, ", ")
}

func (m Message) brief() string {
	text := cmp.Or(m.Channel, "a channel")
	if m.AfterSeconds == 0 {
		text += " at once"
	} else {
		text += " after " + paging.Delay(m.AfterSeconds)
	}
	if m.Scheduled {
		text += " within a schedule"
	}
	if !m.Sure {
		text = "perhaps " + text
	}
	return text
}
