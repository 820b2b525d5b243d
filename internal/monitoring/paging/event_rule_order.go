package paging

import (
	"reflect"
	"slices"
	"strings"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring"
)

// eventTypeKey is the key of a match that only event rules have.
const eventTypeKey = "event_type"

// hides says how many of another rule's logs this one takes first: all of them, perhaps some, or none.
func (r *EventRule) hides(other *EventRule) Truth {
	isApplied := r.Enabled && r.SourceType == LogSignal && len(r.Match) > 0
	if !isApplied || r.Name == other.Name || r.Priority > other.Priority {
		return No
	}
	if isAlways(r.Match) {
		return Yes
	}
	if isAlways(other.Match) || other.Places.Match.IsUnknown() {
		return Maybe
	}
	taken := Yes
	for key, wanted := range r.Match {
		if wanted != nil {
			taken = min(taken, shareOfLogs(key, wanted, other.Match))
		}
	}
	return taken
}

// shareOfLogs says how many of the logs that pass a match also pass one key of another. The server skips an unknown key.
func shareOfLogs(key string, wanted monitoring.JSON, match monitoring.Object) Truth {
	text := monitoring.AsText(wanted)
	given := monitoring.TextAt(match, key)
	switch key {
	case SubjectPrefixKey:
		return share(strings.HasPrefix(given, text), strings.HasPrefix(text, given))
	case BodyContainsKey:
		return share(strings.Contains(strings.ToLower(given), strings.ToLower(text)), true)
	case ServiceNameKey, SeverityTextKey, eventTypeKey:
		return shareOfValues(wanted, match[key])
	case SeverityMinKey, SeverityMaxKey:
		return shareOfSeverities(monitoring.Object{key: wanted}, match)
	case AttributesKey, ResourceAttributesKey:
		attributes, isObject := wanted.(monitoring.Object)
		taken := truthOf(isObject)
		for name, value := range attributes {
			taken = min(taken, shareOfValues(value, monitoring.ObjectAt(match, key)[name]))
		}
		return taken
	}
	return Yes
}

func share(all, some bool) Truth {
	switch {
	case all:
		return Yes
	case some:
		return Maybe
	}
	return No
}

func shareOfValues(wanted, given monitoring.JSON) Truth {
	if given == nil {
		return Maybe
	}
	isWanted := func(value monitoring.JSON) bool { return isAmong(value, wanted) || reflect.DeepEqual(value, wanted) }
	return shareOf(monitoring.Alternatives(given), isWanted)
}

func shareOfSeverities(bound, match monitoring.Object) Truth {
	bounds := monitoring.Object{SeverityMinKey: match[SeverityMinKey], SeverityMaxKey: match[SeverityMaxKey]}
	wanted := admittedSeverities(bound, logSeverityMax)
	return shareOf(admittedSeverities(bounds, logSeverityMax), func(number int) bool { return slices.Contains(wanted, number) })
}

func shareOf[T any](values []T, isWanted func(T) bool) Truth {
	isUnwanted := func(value T) bool { return !isWanted(value) }
	return share(!slices.ContainsFunc(values, isUnwanted), slices.ContainsFunc(values, isWanted))
}
