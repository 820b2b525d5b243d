package paging_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring/graph"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring/paging"
)

func checkNamed(slug string) paging.Check {
	return paging.Check{Slug: slug, Name: slug, Enabled: true, Emits: true, TargetKeys: []string{graph.Singleton}}
}

// ruleOn opens on a status of a check, or of every check if slug is "". Its alert has the slug as its team.
func ruleOn(name, slug string, status monitoring.Status) paging.Rule {
	attributes := monitoring.Object{"to_status": string(status)}
	if slug != "" {
		attributes["check_slug"] = slug
	}
	return paging.Rule{
		ID: name, Name: name, Enabled: true, Signal: paging.EventSignal, Threshold: 1, GroupBy: paging.CheckGroupBy,
		Match: monitoring.Object{"attribute_equals": attributes},
		Alert: monitoring.Object{"metadata": monitoring.Object{"team": slug}},
	}
}

// routingFor tells someone of the alerts that have a value in a field.
func routingFor(field, value string) paging.Routing {
	routing := paging.Routing{
		LinksKnown: true,
		Channels:   map[string]paging.Channel{"on-call": {Name: "on-call", Enabled: true}},
		Policies:   map[string]paging.Policy{"now": {Steps: []paging.Step{{Channels: []string{"on-call"}}}}},
	}
	match := paging.ParseExpression(monitoring.Object{field: value})
	return routing.WithRoute(paging.Route{Name: value, Enabled: true, PolicyID: "now", Match: match})
}

func wantOutcomes(t *testing.T, subject string, outcomes []paging.Outcome, want ...string) {
	t.Helper()
	var got []string
	for _, outcome := range outcomes {
		got = append(got, fmt.Sprintf("%s/%s told=%t", outcome.Status, outcome.RaisedBy.Key, !outcome.IsUntold()))
	}
	if !slices.Equal(got, want) {
		t.Errorf("%s: got %q, want %q", subject, got, want)
	}
}

func TestAnEstateFollowsEveryAlert(t *testing.T) {
	counting := ruleOn("counting", "shop", monitoring.Down)
	counting.Threshold = 2
	disabled := ruleOn("disabled", "shop", monitoring.Down)
	disabled.Enabled = false
	draft := checkNamed("draft")
	draft.Enabled = false
	mute := checkNamed("mute")
	mute.Emits = false

	estate := paging.Estate{
		Checks: map[string]paging.Check{"shop": checkNamed("shop"), "till": checkNamed("till"), "draft": draft, "mute": mute},
		Rules: paging.NewRuleSet([]paging.Rule{
			ruleOn("every", "", monitoring.Down), ruleOn("slow", "SHOP", monitoring.Degraded), ruleOn("own", "shop", monitoring.Down),
			ruleOn("mended", "shop", monitoring.Healthy), counting, disabled,
		}),
		EventRules: []paging.EventRule{
			{ID: "oom", Name: "oom", Enabled: true, Event: monitoring.Object{"alert": true, "severity": "fatal"}},
		},
		Routing: routingFor("alert.metadata.incident_group_values.check_slug", "shop"),
	}
	outcomes := estate.Outcomes()
	wantOutcomes(t, "the estate", outcomes,
		"down/own told=true", "down/every told=true", "degraded/slow told=true", // shop
		"down/every told=false", // till
		"/counting told=true", "/mended told=true", "/oom told=false")
	if outcomes[0].Repeats != "" || outcomes[1].Repeats != "own" || outcomes[3].Repeats != "" {
		t.Errorf("only the second rule on shop repeats another: %+v", outcomes)
	}
}

func TestKeptRulesTakeThePlaceOfTheServers(t *testing.T) {
	downRule := paging.KeptRuleName("shop", monitoring.Down)
	degradedRule := paging.KeptRuleName("shop", monitoring.Degraded)
	estate := paging.Estate{
		Rules:   paging.NewRuleSet([]paging.Rule{ruleOn(downRule, "shop", monitoring.Down), ruleOn(degradedRule, "shop", monitoring.Degraded)}),
		Routing: routingFor("alert.metadata.team", "shop"),
	}
	check := checkNamed("shop")
	wantOutcomes(t, "as it is", estate.OutcomesOf(check), "down/"+downRule+" told=true", "degraded/"+degradedRule+" told=true")

	relabelled := ruleOn(downRule, "shop", monitoring.Down)
	relabelled.Alert = monitoring.Object{"metadata": monitoring.Object{"team": "shpo"}}
	check.KeptRules = map[monitoring.Status]paging.Rule{monitoring.Down: relabelled}
	check.ManagesRules = true
	wantOutcomes(t, "as planned", estate.With(paging.CheckEdit{After: &check}).Outcomes(), "down/"+downRule+" told=false")
	wantOutcomes(t, "the estate itself", estate.OutcomesOf(check), "down/"+downRule+" told=true", "degraded/"+degradedRule+" told=true")
}

func TestANewRouteLosesATie(t *testing.T) {
	routing := paging.Routing{}.WithRoutes([]paging.Route{
		{Name: "new", Priority: 5}, {ID: "2", Name: "young", Priority: 5}, {ID: "1", Name: "old", Priority: 5}, {ID: "3", Name: "last", Priority: 9},
	})
	var names []string
	for _, route := range routing.WithRoute(paging.Route{ID: "3", Name: "moved", Priority: 1}).Routes() {
		names = append(names, route.Name)
	}
	if want := []string{"moved", "old", "young", "new"}; !slices.Equal(names, want) {
		t.Errorf("the routes are tried as %q, want %q", names, want)
	}
}

func TestADisabledRuleKeepsItsRouteInUseUnlessItIsTheServers(t *testing.T) {
	match := paging.ParseExpression(monitoring.Object{paging.MetadataPrefix + "team": "shop"})
	for _, isServersOwn := range []bool{false, true} {
		rule := ruleOn("paused", "shop", monitoring.Down)
		rule.Enabled = false
		rule.IsServersOwn = isServersOwn
		eventRule := paging.EventRule{Name: "paused", IsServersOwn: isServersOwn, Event: monitoring.Object{"alert": rule.Alert}}

		for kind, estate := range map[paging.Kind]paging.Estate{
			paging.RuleKind:      {Rules: paging.NewRuleSet([]paging.Rule{rule})},
			paging.EventRuleKind: {EventRules: []paging.EventRule{eventRule}},
		} {
			if got := estate.HasAlertFor(match); got == isServersOwn {
				t.Errorf("disabled %s, server's own %t: HasAlertFor = %t", kind, isServersOwn, got)
			}
			wantOutcomes(t, string(kind), estate.Outcomes())
		}
	}
}
