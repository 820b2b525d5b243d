package paging

import (
	"slices"
	"strings"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring"
)

// The keys of a rule's match on events.
const (
	AlwaysKey             = "always"
	RecoveryKey           = "recovery"
	SubjectPrefixKey      = "subject_prefix"
	BodyContainsKey       = "body_contains"
	ServiceNameKey        = "service_name"
	SeverityTextKey       = "severity_text"
	SeverityMinKey        = "severity_number_min"
	SeverityMaxKey        = "severity_number_max"
	AttributesKey         = "attribute_equals"
	ResourceAttributesKey = "resource_attribute_equals"
)

func isAlways(match monitoring.Object) bool { return match[AlwaysKey] == true }

// matches skips a key that is null or that the server does not know, so only a match with no key at all is empty.
func (e Event) matches(match monitoring.Object) bool {
	for key, wanted := range match {
		if wanted != nil && !e.satisfies(key, wanted) {
			return false
		}
	}
	return len(match) > 0
}

func (e Event) satisfies(key string, wanted monitoring.JSON) bool {
	text, isText := wanted.(string)
	bound, isNumber := wanted.(float64)
	switch key {
	case SubjectPrefixKey:
		return isText && strings.HasPrefix(e.LogName, text)
	case BodyContainsKey:
		return isText && strings.Contains(strings.ToLower(e.Message), strings.ToLower(text))
	case ServiceNameKey:
		return isAmong(e.Provider, wanted)
	case SeverityTextKey:
		return isAmong(severityNames[e.SeverityID], wanted)
	case SeverityMinKey:
		return !isNumber || float64(e.SeverityID) >= bound
	case SeverityMaxKey:
		return !isNumber || float64(e.SeverityID) <= bound
	case AttributesKey:
		return hasAll(e.Attributes, wanted)
	case ResourceAttributesKey:
		return hasAll(nil, wanted)
	}
	return true
}

func hasAll(attributes monitoring.Object, wanted monitoring.JSON) bool {
	object, isObject := wanted.(monitoring.Object)
	for key, value := range object {
		if !isAmong(attributes[key], value) {
			return false
		}
	}
	return isObject
}

// isAmong compares text, or nil for what is missing. It ignores case, converts no type, and takes an array as "any of".
func isAmong(actual, wanted monitoring.JSON) bool {
	switch wanted := wanted.(type) {
	case []monitoring.JSON:
		return slices.ContainsFunc(wanted, func(choice monitoring.JSON) bool { return isAmong(actual, choice) })
	case string:
		text, isText := actual.(string)
		return isText && strings.EqualFold(text, wanted)
	}
	return actual == nil && wanted == nil
}

// admittedSeverities lists the numbers from 0 to highest that pass a match's tests of severity.
func admittedSeverities(match monitoring.Object, highest int) []int {
	tests := monitoring.Object{
		SeverityTextKey: match[SeverityTextKey],
		SeverityMinKey:  match[SeverityMinKey],
		SeverityMaxKey:  match[SeverityMaxKey],
	}
	var numbers []int
	for number := range highest + 1 {
		event := Event{SeverityID: number}
		if isAlways(match) || event.matches(tests) {
			numbers = append(numbers, number)
		}
	}
	return numbers
}

// demandedTexts returns the keys and attributes for which a match takes only one text.
func demandedTexts(match monitoring.Object) monitoring.Object {
	demanded := monitoring.Object{}
	if isAlways(match) {
		return demanded
	}
	for _, tests := range []monitoring.Object{match, monitoring.ObjectAt(match, AttributesKey)} {
		for key, wanted := range tests {
			if _, isText := wanted.(string); isText {
				demanded[key] = wanted
			} else {
				delete(demanded, key)
			}
		}
	}
	return demanded
}
