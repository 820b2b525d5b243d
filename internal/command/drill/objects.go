package drill

import (
	"context"
	"fmt"
	"maps"

	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/families"
	"github.com/serviceradar/terraform-provider-serviceradar/gen/views"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/codec"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring/graph"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring/paging"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/remote"
)

// intervalSeconds is under the server's tick of a minute, so that the check is due at every one.
const intervalSeconds = 30

func (p *Plan) checkName() string { return "Fire drill of " + p.slug }

// title is unique, so that the alert can be found by it.
func (p *Plan) title() string { return fmt.Sprintf("DRILL, no action needed: %s (%s)", p.slug, p.own) }

// drillRule raises an alert with the labels and the severity of a real one.
func (p *Plan) drillRule(model paging.Alert) paging.Rule {
	labels := monitoring.Object{}
	maps.Copy(labels, model.Labels)
	return paging.Rule{
		Name:        p.own,
		Description: "A fire drill made this rule, and removes it.",
		Enabled:     true,
		Signal:      paging.EventSignal,
		Match:       paging.CheckMatch(p.own, []monitoring.Status{monitoring.Down}, []monitoring.Status{monitoring.Healthy}),
		GroupBy:     paging.CheckGroupBy,
		Event:       monitoring.Object{},
		Alert: monitoring.Object{
			"title": p.title(), "severity": model.Severity(), "metadata": labels,
			"description": "This is a fire drill. Nothing is down, and the all-clear follows by itself.",
		},
		Priority: 100, Threshold: 1, WindowSeconds: graph.BucketSeconds, BucketSeconds: graph.BucketSeconds,
	}
}

// nodes count the agents of an ID that none has. That needs no agent, and returns no row that could end the pass.
func nodes(own string, isDown bool) []views.CheckNode {
	comparison := "<"
	if isDown {
		comparison = "=="
	}
	text := types.StringValue
	query := views.NewCheckSRQLQuery().SetQuery(text("in:agents uid:" + own)).SetResultMode(text("count"))
	limit := views.NewCheckThresholdAssert().SetField(text("count")).SetCrit(views.NewCheckCondition().SetOp(text(comparison)).SetValue(text("0")))
	return []views.CheckNode{
		views.NewCheckNode().SetID(text("query")).SetSRQLQuery(query),
		views.NewCheckNode().SetID(text("limit")).SetThresholdAssert(limit),
		views.NewCheckNode().SetID(text("out")).SetAlertOutput(views.NewCheckAlertOutput()),
	}
}

// create makes the rule first, since a check writes an event only when its verdict changes.
func (p *Plan) create(ctx context.Context) error {
	rule := families.AlertRule
	if _, err := p.store.Write(ctx, rule, rule.Create, family.Call{Values: codec.RuleRecord(p.rule)}); err != nil {
		return fmt.Errorf("the drill's rule could not be made: %w", err)
	}
	text := types.StringValue
	edge := func(source, target string) views.CheckEdge {
		return views.NewCheckEdge().SetSource(text(source)).SetTarget(text(target))
	}
	// With no status to open on, a server that generates rules makes none for it.
	policy := views.NewDeclarativeCheckAlertPolicy()
	policy = policy.SetOpenOnStatuses(policy.OpenOnStatuses().Attribute().Sequence(nil)).SetEmitOCSFTransition(types.BoolValue(true))
	values := views.DeclarativeCheckOf(family.Record{}).
		SetSlug(text(p.own)).
		SetName(text(p.checkName())).
		SetState(text("enabled")).
		SetSchedule(views.NewDeclarativeCheckSchedule().SetIntervalSeconds(types.Int64Value(intervalSeconds))).
		SetAlertPolicy(policy).
		SetNodes(nodes(p.own, true)...).
		SetEdges(edge("query", "limit"), edge("limit", "out"))
	check := families.DeclarativeCheck
	if _, err := p.store.Write(ctx, check, check.Create, family.Call{Values: codec.WithEdgeIDs(values.Record())}); err != nil {
		return fmt.Errorf("the drill's check could not be made: %w", err)
	}
	return nil
}

// mend edits a drill's check so that its next verdict is healthy.
func mend(ctx context.Context, store *remote.Store, own string) error {
	f := families.DeclarativeCheck
	values := views.DeclarativeCheckOf(family.Record{}).SetNodes(nodes(own, false)...).Record()
	_, err := store.Write(ctx, f, f.Update, family.Call{ID: own, Values: values})
	return err
}
