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

// shortForm adds to codec.ShortForm what a refresh needs.
type shortForm struct{ codec.ShortForm }

func writtenShortForm(route views.NotificationRoute) shortForm {
	return shortForm{codec.WrittenShortForm(route)}
}

// markerOf has a digest of the server's match, which may hold the value of a sensitive label.
func markerOf(held views.NotificationRoute) string {
	digest := sha256.Sum256([]byte(held.ID().Value() + held.MatchExpression().Value()))
	return fmt.Sprintf("%s%x)", codec.MarkerPrefix, digest[:6])
}

func (s shortForm) withMarker(marker string) shortForm {
	marked := shortForm{codec.ShortForm{Labels: maps.Clone(s.Labels)}}
	marked.Labels[codec.MarkerKey] = marker
	marked.Severities = slices.DeleteFunc(slices.Clone(s.Severities), func(text string) bool { return text == s.Marker() })
	marked.Severities = append(marked.Severities, marker)
	return marked
}

// shortFormOf returns the labels and severities that take the same alerts as a route's expression, if there are any.
func shortFormOf(route views.NotificationRoute) (short shortForm, found bool) {
	tests, isConjunction := codec.RouteMatch(route.Record()).Conjunction()
	short.Labels = map[string]string{}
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
	if !isLabel || !paging.IsLabelKey(key) || len(texts) != 1 || s.Labels[key] != "" {
		return false
	}
	s.Labels[key] = texts[0]
	return true
}

// addSeverities reports false for a second test of the severity, and for a word that is none.
func (s *shortForm) addSeverities(words []string) bool {
	if s.Severities != nil {
		return false
	}
	s.Severities = slices.Compact(slices.Sorted(slices.Values(words)))
	known := paging.FieldNamed(paging.SeverityField).Words
	return !slices.ContainsFunc(words, func(word string) bool { return !slices.Contains(known, word) })
}

func (s shortForm) labelsValue() attr.Value {
	entries := map[string]attr.Value{}
	for key, label := range s.Labels {
		entries[key] = literal(label)
	}
	return types.MapValueMust(types.StringType, entries)
}

func (s shortForm) severitiesValue() attr.Value {
	return types.SetValueMust(types.StringType, family.TextList(s.Severities...).Elements())
}

// writeTo lays the short form over a route's own, whose spelling stays where it means the same.
func (s shortForm) writeTo(route views.NotificationRoute) {
	labels := route.MatchLabels()
	if len(s.Labels) > 0 || !labels.IsNull() {
		route.SetMatchLabels(labels.Attribute().Refreshed(labels.Raw(), s.labelsValue()))
	}
	severities := route.MatchSeverities()
	if len(s.Severities) == 0 {
		route.SetMatchSeverities(severities.Attribute().Null())
	} else {
		route.SetMatchSeverities(severities.Attribute().Refreshed(severities.Raw(), s.severitiesValue()))
	}
}

// refreshShortForm gives state the short form of the server's match.
func refreshShortForm(state, held views.NotificationRoute) {
	written := writtenShortForm(state)
	if family.SameJSON(written.Expression(), held.MatchExpression().Value()) {
		return
	}
	hasLabels := !state.MatchLabels().IsNull()
	hasSeverities := !state.MatchSeverities().IsNull()
	// If nothing were left of the arguments that are written, ignoring them would leave a match that takes every alert.
	short, found := shortFormOf(held)
	if found && (hasLabels && len(short.Labels) > 0 || hasSeverities && len(short.Severities) > 0) {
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
	if !codec.UsesShortForm(route) || !family.Null(route.MatchExpression().Raw()) {
		return values
	}
	return routeOf(maps.Clone(values)).SetMatchExpression(codec.MatchExpression(route)).Record()
}

// NormalizeRemote gives the server's match as state has it, if that means the same, or is what state's marker stands for.
func (Normalizer) NormalizeRemote(object, known family.Record) family.Record {
	state := routeOf(known)
	if isRespelled(state, routeOf(object)) {
		return routeOf(maps.Clone(object)).SetMatchExpression(state.MatchExpression().Raw()).Record()
	}
	written := writtenShortForm(state)
	if !codec.UsesShortForm(state) || !family.SameJSON(written.Expression(), state.MatchExpression().Value()) {
		return object
	}
	held := routeOf(maps.Clone(object))
	short, found := shortFormOf(held)
	if written.Marker() == markerOf(held) || found && short.Expression() == written.Expression() {
		held.SetMatchExpression(state.MatchExpression().Raw())
	}
	return held.Record()
}

// AfterUpgrade drops the expression that state before schema version 2 held beside the short form, and spells its missing key.
func (Hook) AfterUpgrade(state family.Record, _ int64) family.Record {
	route := routeOf(state)
	if codec.UsesShortForm(route) {
		route.SetMatchExpression(types.StringNull())
	}
	spellServersKey(route)
	return state
}
