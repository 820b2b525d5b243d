package route

import (
	"maps"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/views"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/codec"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring/paging"
)

// isRespelled reports a match that the server has in other words than state, and with the same meaning. The UI's editor
// does that on every save: it wraps one test in all, and turns text into a number.
func isRespelled(state, held views.NotificationRoute) bool {
	written := state.MatchExpression()
	if !written.IsKnown() || !held.MatchExpression().IsKnown() || family.SameJSON(written.Value(), held.MatchExpression().Value()) {
		return false
	}
	before := codec.RouteMatch(state.Record())
	after := codec.RouteMatch(held.Record())
	// Equivalent gives each field one value, so by itself it could miss an edit of the tests on an array, such as the tags.
	return maps.Equal(comparisons(before), comparisons(after)) && before.Equivalent(after)
}

type comparison struct{ field, operand string }

func comparisons(match paging.Expression) map[comparison]bool {
	all := map[comparison]bool{}
	for _, test := range match.Tests() {
		for _, operand := range test.Operands() {
			all[comparison{test.Field, monitoring.AsText(operand)}] = true
		}
	}
	return all
}
