package graph

import (
	"regexp"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring"
)

const redacted = "[REDACTED]"

var secretKey = regexp.MustCompile(
	`(?i)authorization|cookie|(www|proxy)-authenticate|passw(or)?d|secret|token|api_?key|x-api-key|private_key|session|jwt|csrf`)

// IsMasked reports the name of a header, or of any key, whose value the agent hides from a graph.
func IsMasked(name string) bool { return secretKey.MatchString(name) }

// masked is what the agent leaves of a value that stands under a key of a signal.
func masked(key string, v value) value {
	if IsMasked(key) {
		return redacted
	}
	switch v := v.(type) {
	case monitoring.Object:
		copied := monitoring.Object{}
		for name, member := range v {
			copied[name] = masked(name, member)
		}
		return copied
	case []value:
		copied := make([]value, len(v))
		for i, element := range v {
			copied[i] = masked("", element)
		}
		return copied
	}
	return v
}
