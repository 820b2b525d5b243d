package route

import (
	"context"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/views"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/catalog"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/codec"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring/paging"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/lifecycle"
)

// match validates a route's match, and sends the expression that its short form stands for.
type match struct{ lifecycle.Base }

// Validate implements lifecycle.Validator.
func (match) Validate(c *lifecycle.Change) {
	config := routeOf(c.Config)
	if name := config.Name(); strings.HasPrefix(name.Value(), catalog.ParkedPrefix) {
		c.Diags.AddAttributeError(name.At(), "Invalid value for name", "Such a name marks a route that has been destroyed. Choose another.")
	}
	if writtenShortForm(config).Marker() != "" {
		return // only ignore_changes writes one
	}
	validateShortForm(c, config)

	expression, isObject := routeOf(Normalizer{}.NormalizeConfig(c.Config)).MatchExpression().Sent().(monitoring.Object)
	if !isObject || c.Diags.HasError() {
		return
	}
	if problem := paging.ExpressionProblem(expression); problem != "" {
		c.Diags.AddAttributeError(config.MatchExpression().At(), "Invalid match_expression", problem)
	}
}

func validateShortForm(c *lifecycle.Change, config views.NotificationRoute) {
	for key, label := range config.MatchLabels().All() {
		if !paging.IsLabelKey(key) || label.IsNull() {
			c.Diags.AddAttributeError(label.At(), "Invalid label "+label.At().String(),
				"No alert has it. A key has 1 to 185 letters, digits, _ and -, and a value is not empty. "+
					"To take alerts with any value, leave the label out.")
		}
	}
	if severities := config.MatchSeverities(); severities.IsKnown() && len(severities.All()) == 0 {
		c.Diags.AddAttributeError(severities.At(), "Empty match_severities",
			"That could mean no alert or every alert. Name a severity, or write null to take them all.")
	}
	short := writtenShortForm(config)
	expression := config.MatchExpression()
	bothAreKnown := family.Known(expression.Raw()) && config.MatchLabels().IsFullyKnown() && config.MatchSeverities().IsFullyKnown()
	if bothAreKnown && !short.IsEmpty() && !family.SameJSON(short.Expression(), expression.Value()) {
		c.Diags.AddAttributeError(expression.At(), "Conflicting arguments",
			"match_labels and match_severities are the short form of match_expression. Write one form, and leave the other out or null.")
	}
}

// Plan implements lifecycle.Overlay.
func (match) Plan(ctx context.Context, c *lifecycle.Change) {
	config := routeOf(c.Config)
	if c.Destroys() || !codec.UsesShortForm(config) || !family.Null(config.MatchExpression().Raw()) {
		return
	}
	planned := routeOf(c.Planned)
	planned.SetMatchExpression(types.StringNull())
	if !config.MatchLabels().IsKnown() && !config.MatchSeverities().IsKnown() { // both may yet turn out to be null
		planned.SetMatchExpression(types.StringUnknown())
	}
	if writtenShortForm(config).Marker() != "" {
		keepIgnoredMatch(c)
	}
	if c.Updates() && changesMatch(ctx, c) {
		c.Changed = append(c.Changed, planned.MatchExpression().Name())
	}
}

// keepIgnoredMatch leaves a match that has no short form as the server has it.
func keepIgnoredMatch(c *lifecycle.Change) {
	planned := routeOf(c.Planned)
	for _, name := range family.Names(planned.MatchLabels(), planned.MatchSeverities()) {
		if c.Planned[name].Equal(c.Prior[name]) {
			continue
		}
		c.KeepSpelling(name)
		c.Diags.AddWarning("The match of "+c.Subject(c.Prior)+" stays as it was edited",
			"The server's match has no short form, and ignore_changes keeps it whole, so "+name+" has no effect. "+
				"To undo the edit, take the other argument out of ignore_changes.")
	}
}

func changesMatch(ctx context.Context, c *lifecycle.Change) bool {
	name := routeOf(nil).MatchExpression().Name()
	return len(c.Compare(ctx).Changed(c.Prior, c.Planned, []string{name})) > 0
}

// BeforeWrite sends the expression that the plan means, and only if that is another than the route has.
func (match) BeforeWrite(ctx context.Context, c *lifecycle.Change, writes *[]lifecycle.Write) {
	meant := routeOf(Normalizer{}.NormalizeConfig(c.Planned)).MatchExpression()
	if c.Creates() || changesMatch(ctx, c) {
		c.Send(writes, meant.Name(), meant.Canonical())
		return
	}
	for _, w := range *writes {
		delete(w.Target, meant.Name())
		delete(w.Call.Values, meant.Name())
	}
	*writes = slices.DeleteFunc(*writes, func(w lifecycle.Write) bool { return len(w.Target) == 0 })
}

// Observed records the match as it is written as soon as it has landed, and gives an import the ID that AfterRead left out.
func (match) Observed(_ context.Context, c *lifecycle.Change, seen lifecycle.Observation) {
	state := routeOf(c.State)
	switch {
	case seen.Write == nil && seen.Before == nil:
		state.SetEscalationPolicyID(routeOf(seen.Object).EscalationPolicyID().Raw())
	case seen.Write != nil && seen.Write.Target.Has(state.MatchExpression().Name()):
		for _, name := range family.Names(state.MatchExpression(), state.MatchLabels(), state.MatchSeverities()) {
			c.State[name] = c.Planned[name]
		}
	}
}
