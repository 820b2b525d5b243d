package route

import (
	"context"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/views"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/catalog"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/declared"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/lifecycle"
)

const severityField = "alert.severity"

// match plans the expression that match_labels and match_severities stand for.
type match struct{ lifecycle.Base }

// Validate implements lifecycle.Validator.
func (match) Validate(c *lifecycle.Change) {
	config := routeOf(c.Config)
	for key, label := range config.MatchLabels().All() {
		if !monitoring.IsLabelKey(key) || label.IsNull() {
			c.Diags.AddAttributeError(label.At(), "Invalid label "+label.At().String(),
				"No alert has it. A key has 1 to 185 letters, digits, _ and -, and a value is not empty. To take alerts with any value, leave the label out.")
		}
	}
	if severities := config.MatchSeverities(); severities.IsKnown() && len(severities.All()) == 0 {
		c.Diags.AddAttributeError(severities.At(), "Empty match_severities", "That could mean no alert or every alert. Name a severity, or write null to take them all.")
	}
	if name := config.Name(); strings.HasPrefix(name.Value(), catalog.ParkedPrefix) {
		c.Diags.AddAttributeError(name.At(), "Invalid value for name", "Such a name marks a route that has been destroyed. Choose another.")
	}
	expression := config.MatchExpression()
	if expression.IsKnown() && len(shortTests(config)) > 0 && !standFor(shortTests(config), config) {
		c.Diags.AddAttributeError(expression.At(), "Conflicting arguments", "match_labels and match_severities are the short form of match_expression. Write one form.")
	}
	validateExpression(c, expression)
}

func validateExpression(c *lifecycle.Change, expression family.Text) {
	if decoded, isObject := expression.Sent().(monitoring.Expression); isObject && !c.Diags.HasError() {
		if problem := grammarProblem(decoded); problem != "" {
			c.Diags.AddAttributeError(expression.At(), "Invalid match_expression", problem)
		}
	}
}

type shortTest struct {
	Equals string   `json:"equals,omitempty"`
	Field  string   `json:"field"`
	In     []string `json:"in,omitempty"`
}

func shortTests(route views.NotificationRoute) (tests []shortTest) {
	for key, label := range route.MatchLabels().All() {
		tests = append(tests, shortTest{Field: monitoring.MetadataPrefix + key, Equals: label.Value()})
	}
	if severities := family.Values(route.MatchSeverities()); len(severities) > 0 {
		tests = append(tests, shortTest{Field: severityField, In: slices.Compact(slices.Sorted(slices.Values(severities)))})
	}
	return tests
}

func expressionOf(tests []shortTest) string {
	if len(tests) == 1 {
		return family.Document(tests[0])
	}
	return family.Document(map[string][]shortTest{"all": tests})
}

// Plan implements lifecycle.Overlay.
func (match) Plan(_ context.Context, c *lifecycle.Change) {
	switch config := routeOf(c.Config); {
	case c.Destroys() || !family.Null(config.MatchExpression().Raw()):
	case !config.MatchLabels().IsFullyKnown() || !config.MatchSeverities().IsFullyKnown():
		routeOf(c.Planned).SetMatchExpression(types.StringUnknown())
	case len(shortTests(config)) > 0:
		routeOf(c.Planned).SetMatchExpression(literal(expressionOf(shortTests(config))))
	}
}

// Review has the last word on the short form, which can be too long, and can stand beside an empty expression.
func (match) Review(_ context.Context, c *lifecycle.Change) {
	config, planned := routeOf(c.Config), routeOf(c.Planned)
	if len(shortTests(config)) > 0 && !family.Null(config.MatchExpression().Raw()) && !config.MatchExpression().IsUnknown() && !standFor(shortTests(config), config) {
		c.Diags.AddAttributeError(config.MatchExpression().At(), "Conflicting arguments", "Beside match_labels or match_severities, write null and not an empty string.")
	} else if !c.Destroys() && c.Touches(planned.MatchExpression()) {
		validateExpression(c, planned.MatchExpression())
	}
}

// Observed gives an import back the expression that Abridge left out.
func (match) Observed(_ context.Context, c *lifecycle.Change, seen lifecycle.Observation) {
	if seen.Before == nil && seen.Write == nil {
		held := routeOf(seen.Object)
		routeOf(c.State).SetMatchExpression(held.MatchExpression().Raw()).SetEscalationPolicyID(held.EscalationPolicyID().Raw())
	}
}

// shortFormOf returns the labels and severities that stand for a route's very expression; nil for none.
func shortFormOf(route views.NotificationRoute) family.Record {
	short, labels := routeOf(family.Record{}), map[string]attr.Value{}
	for _, test := range monitoring.Tests(declared.Route(route.Record()).Match, true) {
		var texts []attr.Value
		for _, operand := range test.Operands() {
			if text, isText := operand.(string); isText && (test.Field != severityField || slices.Contains(words[severityField], text)) {
				texts = append(texts, literal(text))
			}
		}
		if key, isLabel := strings.CutPrefix(test.Field, monitoring.MetadataPrefix); isLabel && monitoring.IsLabelKey(key) && len(texts) == 1 {
			labels[key] = texts[0]
			short.SetMatchLabels(types.MapValueMust(types.StringType, labels))
		} else if test.Field == severityField {
			short.SetMatchSeverities(short.MatchSeverities().Attribute().Sequence(texts))
		}
	}
	if tests := shortTests(short); len(tests) == 0 || !standFor(tests, route) {
		return nil
	}
	return short.Record()
}

// standFor reports tests that are exactly a route's expression. A CLI generates both forms for an import.
func standFor(tests []shortTest, route views.NotificationRoute) bool {
	return family.SameJSON(expressionOf(tests), route.MatchExpression().Value())
}
