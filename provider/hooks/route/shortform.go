package route

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/views"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/codec"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring/paging"
)

// match_labels and match_severities are the short form of match_expression, which then stays out of plan and state.
//
// When the server's match has no short form, a refresh adds a marker to the short form in state. That is drift like any
// other. And since ignore_changes copies the marker into the configuration, a plan can tell that the match is to stay.
const (
	markerKey    = "(match)"
	markerPrefix = "(edited in ServiceRadar, and has no short form: "
)

// shortForm is a match on labels and severities.
type shortForm struct {
	labels     map[string]string
	severities []string // sorted
}

func usesShortForm(route views.NotificationRoute) bool {
	return !route.MatchLabels().IsNull() || !route.MatchSeverities().IsNull()
}

func writtenShortForm(route views.NotificationRoute) shortForm {
	short := shortForm{labels: map[string]string{}}
	for key, label := range route.MatchLabels().All() {
		short.labels[key] = label.Value()
	}
	short.severities = sortedSet(family.Values(route.MatchSeverities()))
	return short
}

func sortedSet(texts []string) []string { return slices.Compact(slices.Sorted(slices.Values(texts))) }

func (s shortForm) isEmpty() bool { return len(s.labels)+len(s.severities) == 0 }

// marker is "" unless the short form stands for a match that it cannot say.
func (s shortForm) marker() string {
	for _, text := range append([]string{s.labels[markerKey]}, s.severities...) {
		if strings.HasPrefix(text, markerPrefix) {
			return text
		}
	}
	return ""
}

// markerOf has a digest of the server's match, which may hold the value of a sensitive label.
func markerOf(held views.NotificationRoute) string {
	digest := sha256.Sum256([]byte(held.ID().Value() + held.MatchExpression().Value()))
	return fmt.Sprintf("%s%x)", markerPrefix, digest[:6])
}

func (s shortForm) withMarker(marker string) shortForm {
	marked := shortForm{labels: maps.Clone(s.labels)}
	marked.labels[markerKey] = marker
	marked.severities = slices.DeleteFunc(slices.Clone(s.severities), func(text string) bool { return text == s.marker() })
	marked.severities = append(marked.severities, marker)
	return marked
}

// expression is the JSON that the short form stands for. That of a marker only serves to compare, and is never sent.
func (s shortForm) expression() string {
	if marker := s.marker(); marker != "" {
		return family.Document(map[string]string{markerKey: marker})
	}
	type test struct {
		Equals string   `json:"equals,omitempty"`
		Field  string   `json:"field"`
		In     []string `json:"in,omitempty"`
	}
	var tests []test
	for _, key := range slices.Sorted(maps.Keys(s.labels)) {
		tests = append(tests, test{Field: paging.MetadataPrefix + key, Equals: s.labels[key]})
	}
	if len(s.severities) > 0 {
		tests = append(tests, test{Field: paging.SeverityField, In: s.severities})
	}
	switch len(tests) {
	case 0:
		return "{}"
	case 1:
		return family.Document(tests[0])
	}
	return family.Document(map[string][]test{"all": tests})
}

// shortFormOf returns the labels and severities that take the same alerts as a route's expression, if there are any.
func shortFormOf(route views.NotificationRoute) (short shortForm, found bool) {
	tests, isConjunction := codec.RouteMatch(route.Record()).Conjunction()
	short.labels = map[string]string{}
	for _, test := range tests {
		if !short.add(test) {
			return short, false
		}
	}
	return short, isConjunction
}

// add reports false for a test that the short form cannot say.
func (s *shortForm) add(test *paging.Test) bool {
	if !test.IsExact() {
		return false
	}
	var texts []string
	for _, operand := range test.Operands() {
		text, _ := operand.(string)
		if text == "" || text != (family.Limits{}).Clean(text) {
			return false
		}
		texts = append(texts, text)
	}
	if test.Field == paging.SeverityField {
		return s.addSeverities(texts)
	}
	key, isLabel := strings.CutPrefix(test.Field, paging.MetadataPrefix)
	if !isLabel || !paging.IsLabelKey(key) || len(texts) != 1 || s.labels[key] != "" {
		return false
	}
	s.labels[key] = texts[0]
	return true
}

// addSeverities reports false for a second test of the severity, and for a word that is none.
func (s *shortForm) addSeverities(words []string) bool {
	if s.severities != nil {
		return false
	}
	s.severities = sortedSet(words)
	known := paging.FieldNamed(paging.SeverityField).Words
	return !slices.ContainsFunc(words, func(word string) bool { return !slices.Contains(known, word) })
}

func (s shortForm) labelsValue() attr.Value {
	entries := map[string]attr.Value{}
	for key, label := range s.labels {
		entries[key] = literal(label)
	}
	return types.MapValueMust(types.StringType, entries)
}

func (s shortForm) severitiesValue() attr.Value {
	return types.SetValueMust(types.StringType, family.TextList(s.severities...).Elements())
}

// writeTo lays the short form over a route's own, whose spelling stays where it means the same.
func (s shortForm) writeTo(route views.NotificationRoute) {
	labels := route.MatchLabels()
	if len(s.labels) > 0 || !labels.IsNull() {
		route.SetMatchLabels(labels.Attribute().Refreshed(labels.Raw(), s.labelsValue()))
	}
	severities := route.MatchSeverities()
	if len(s.severities) == 0 {
		route.SetMatchSeverities(severities.Attribute().Null())
	} else {
		route.SetMatchSeverities(severities.Attribute().Refreshed(severities.Raw(), s.severitiesValue()))
	}
}

// refreshShortForm gives state the short form of the server's match.
func refreshShortForm(state, held views.NotificationRoute) {
	written := writtenShortForm(state)
	if family.SameJSON(written.expression(), held.MatchExpression().Value()) {
		return
	}
	hasLabels := !state.MatchLabels().IsNull()
	hasSeverities := !state.MatchSeverities().IsNull()
	// If nothing were left of the arguments that are written, ignoring them would leave a match that takes every alert.
	short, found := shortFormOf(held)
	if found && (hasLabels && len(short.labels) > 0 || hasSeverities && len(short.severities) > 0) {
		short.writeTo(state)
		return
	}
	marked := written.withMarker(markerOf(held))
	if hasLabels {
		state.SetMatchLabels(marked.labelsValue())
	}
	if hasSeverities {
		state.SetMatchSeverities(marked.severitiesValue())
	}
}

// Normalizer implements lifecycle.Normalizer.
type Normalizer struct{}

// NormalizeConfig fills in the expression that the short form stands for.
func (Normalizer) NormalizeConfig(values family.Record) family.Record {
	route := routeOf(values)
	if !usesShortForm(route) || !family.Null(route.MatchExpression().Raw()) {
		return values
	}
	expression := types.StringUnknown()
	if route.MatchLabels().IsFullyKnown() && route.MatchSeverities().IsFullyKnown() {
		expression = literal(writtenShortForm(route).expression())
	}
	return routeOf(maps.Clone(values)).SetMatchExpression(expression).Record()
}

// NormalizeRemote gives the server's match as state has it, if that is what state's short form or its marker stands for.
func (Normalizer) NormalizeRemote(object, known family.Record) family.Record {
	state := routeOf(known)
	written := writtenShortForm(state)
	if !usesShortForm(state) || !family.SameJSON(written.expression(), state.MatchExpression().Value()) {
		return object
	}
	held := routeOf(maps.Clone(object))
	short, found := shortFormOf(held)
	if written.marker() == markerOf(held) || found && short.expression() == written.expression() {
		held.SetMatchExpression(state.MatchExpression().Raw())
	}
	return held.Record()
}

// AfterUpgrade drops the expression that state before schema version 2 held beside the short form.
func (Hook) AfterUpgrade(state family.Record, _ int64) family.Record {
	if route := routeOf(state); usesShortForm(route) {
		route.SetMatchExpression(types.StringNull())
	}
	return state
}
