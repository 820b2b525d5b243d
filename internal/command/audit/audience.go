package audit

import (
	"cmp"
	"fmt"
	"strings"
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
	const minute = 60
	text := cmp.Or(m.Channel, "a channel")
	switch {
	case m.AfterSeconds == 0:
		text += " at once"
	case m.AfterSeconds%minute == 0:
		text += fmt.Sprintf(" after %d min", m.AfterSeconds/minute)
	default:
		text += fmt.Sprintf(" after %d s", m.AfterSeconds)
	}
	if m.Scheduled {
		text += " within a schedule"
	}
	if !m.Sure {
		text = "perhaps " + text
	}
	return text
}
