package alerting

import (
	"context"
	"fmt"
	"strings"
	"sync/atomic"

	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/families"
	"github.com/serviceradar/terraform-provider-serviceradar/gen/views"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/catalog"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/declared"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/finding"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/remote"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/lifecycle"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/overlay/findings"
)

// Untold warns, once in a run, of a check whose alert no route would deliver.
type Untold struct {
	lifecycle.Base
	warned atomic.Bool
}

// Observed follows the gravest alert of each check that is refreshed. It is silent where it cannot read.
func (u *Untold) Observed(ctx context.Context, c *lifecycle.Change, observed lifecycle.Observation) {
	check := views.DeclarativeCheckOf(c.State)
	if observed.Write != nil || u.warned.Load() || c.Store.HasWritten() || c.Diags.HasError() || check.State().Value() != "enabled" ||
		!check.AlertPolicy().EmitOCSFTransition().Value() || finding.NobodyIsTold.In(finding.Accepted(c.State)) {
		return
	}
	routing, err := catalog.RoutingOnce(ctx, c.Store)
	if err != nil {
		return
	}
	rule, event, found := gravestRule(ctx, c.Store, check)
	if !found {
		return
	}
	if _, why := routing.Follow(rule.Raises(event)); why != "" && !u.warned.Swap(true) {
		labels, _ := rule.Alert["metadata"].(map[string]monitoring.Value)
		detail := fmt.Sprintf("Its alert has the labels %s, and %s.", family.Document(labels), why)
		if len(labels) == 0 {
			detail = "Its alert has no labels, and " + why + "."
		}
		if routing.IsBlank() {
			detail += " " + monitoring.BlankCauses
		}
		findings.Report(&lifecycle.Change{Parts: c.Parts, Planned: c.State, Diags: c.Diags}, finding.Finding{
			Code: finding.NobodyIsTold, Summary: "Nobody would be told of an outage",
			Detail: detail + " Others may be in the same position: `terraform-provider-serviceradar audit` lists them. A route for it:\n\n" + routeFor(check, labels),
		})
	}
}

// gravestRule returns a rule that the check keeps or, if it keeps none, one of the server's that covers it.
func gravestRule(ctx context.Context, store *remote.Store, check views.DeclarativeCheck) (_ monitoring.Rule, _ monitoring.Event, found bool) {
	if opens := opening(check.Record()); len(opens) > 0 {
		own := rulesOf(check.Record())[ruleName(check.Slug().Value(), opens[0])]
		return declared.Rule(own), declared.Change(check, monitoring.Status(opens[0])).Event(), true
	}
	if all, err := catalog.RulesOnce(ctx, store); err == nil {
		for _, status := range statuses[:2] {
			change := declared.Change(check, monitoring.Status(status))
			if covering := all.Coverage().Of(change); len(covering) > 0 {
				return covering[0], change.Event(), true
			}
		}
	}
	return monitoring.Rule{}, monitoring.Event{}, false
}

func routeFor(check views.DeclarativeCheck, labels map[string]monitoring.Value) string {
	file, texts := hclwrite.NewEmptyFile(), map[string]cty.Value{}
	route := views.NotificationRouteOf(nil)
	body := file.Body().AppendNewBlock("resource", []string{families.NotificationRoute.TypeName(), families.DeclarativeCheck.Label(check.Record())}).Body()
	body.SetAttributeValue(route.Name().Name(), cty.StringVal(check.Name().Value()))
	for key, label := range labels {
		if text, isText := label.(string); isText && monitoring.IsLabelKey(key) {
			texts[key] = cty.StringVal(text)
		}
	}
	if len(texts) > 0 {
		body.SetAttributeValue(route.MatchLabels().Attribute().Name, cty.ObjectVal(texts))
	}
	body.SetAttributeRaw(route.Steps().Attribute().Name, hclwrite.TokensForIdentifier(`[{ channels = ["CHANNEL"] }]`))
	return "  " + strings.ReplaceAll(strings.TrimSpace(string(file.Bytes())), "\n", "\n  ")
}
