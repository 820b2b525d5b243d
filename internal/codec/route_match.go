package codec

import (
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/views"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring/paging"
)

// match_labels and match_severities are the short form of match_expression, which then stays out of plan and state.
//
// When the server's match has no short form, a refresh adds a marker to the short form in state. That is drift like any
// other. And since ignore_changes copies the marker into the configuration, a plan can tell that the match is to stay.
const (
	MarkerKey    = "(match)"
	MarkerPrefix = "(edited in ServiceRadar, and has no short form: "
)

// ShortForm is a match on labels and severities.
type ShortForm struct {
	Labels     map[string]string
	Severities []string // sorted
}

// UsesShortForm reports a route that has either argument of the short form.
func UsesShortForm(route views.NotificationRoute) bool {
	return !route.MatchLabels().IsNull() || !route.MatchSeverities().IsNull()
}

// WrittenShortForm reads those arguments.
func WrittenShortForm(route views.NotificationRoute) ShortForm {
	short := ShortForm{Labels: map[string]string{}}
	for key, label := range route.MatchLabels().All() {
		short.Labels[key] = label.Value()
	}
	short.Severities = slices.Compact(slices.Sorted(slices.Values(family.Values(route.MatchSeverities()))))
	return short
}

// IsEmpty reports a short form that takes every alert.
func (s ShortForm) IsEmpty() bool { return len(s.Labels)+len(s.Severities) == 0 }

// Marker is "" unless the short form stands for a match that it cannot say.
func (s ShortForm) Marker() string {
	for _, text := range append([]string{s.Labels[MarkerKey]}, s.Severities...) {
		if strings.HasPrefix(text, MarkerPrefix) {
			return text
		}
	}
	return ""
}

// Expression is the JSON that the short form stands for. That of a marker only serves to compare, and is never sent.
func (s ShortForm) Expression() string {
	if marker := s.Marker(); marker != "" {
		return family.Document(map[string]string{MarkerKey: marker})
	}
	type test struct {
		Equals string   `json:"equals,omitempty"`
		Field  string   `json:"field"`
		In     []string `json:"in,omitempty"`
	}
	var tests []test
	for _, key := range slices.Sorted(maps.Keys(s.Labels)) {
		tests = append(tests, test{Field: paging.MetadataPrefix + key, Equals: s.Labels[key]})
	}
	if len(s.Severities) > 0 {
		tests = append(tests, test{Field: paging.SeverityField, In: s.Severities})
	}
	switch len(tests) {
	case 0:
		return "{}"
	case 1:
		return family.Document(tests[0])
	}
	return family.Document(map[string][]test{"all": tests})
}

// MatchExpression is a route's match_expression, or else what its short form stands for.
func MatchExpression(route views.NotificationRoute) types.String {
	switch {
	case !UsesShortForm(route) || !family.Null(route.MatchExpression().Raw()):
		return route.MatchExpression().Raw()
	case !route.MatchLabels().IsFullyKnown() || !route.MatchSeverities().IsFullyKnown():
		return types.StringUnknown()
	}
	return types.StringValue(WrittenShortForm(route).Expression())
}

// RouteMatch reads a route's match, in either form. That of a marker is unknown.
func RouteMatch(values family.Record) paging.Expression {
	route := views.NotificationRouteOf(values)
	match := views.NotificationRouteOf(nil).SetMatchExpression(MatchExpression(route)).MatchExpression()
	isMarked := route.MatchExpression().IsNull() && WrittenShortForm(route).Marker() != ""
	if match.IsUnknown() || isMarked {
		return paging.UnknownExpression()
	}
	object, _ := match.Sent().(monitoring.Object)
	return paging.ParseExpression(object)
}
