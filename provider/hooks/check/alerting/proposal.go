package alerting

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/families"
	"github.com/serviceradar/terraform-provider-serviceradar/gen/views"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/former/monitoring"
)

// lastPriority puts a route that takes every alert behind those that are added later at the default, 100.
const lastPriority = 1000

// proposeRoute writes a route that the alert would reach, and that takes none from another team. bySeverity is for a check
// whose graver alerts have a route.
func proposeRoute(check views.DeclarativeCheck, alert monitoring.Alert, bySeverity bool, routing monitoring.Routing, blocker *monitoring.Route) string {
	file, texts := hclwrite.NewEmptyFile(), map[string]cty.Value{}
	for key, label := range monitoring.Labels(alert) {
		if _, isText := label.(string); isText && monitoring.IsLabelKey(key) {
			texts[key] = cty.StringVal("VALUE") // a label may be sensitive
		}
	}
	route, label, name := views.NotificationRouteOf(nil), families.DeclarativeCheck.Label(check.Record()), check.Name().Value()
	severity, _ := alert["severity"].(string)
	if bySeverity || slices.ContainsFunc(routing.Routes, func(r monitoring.Route) bool { return r.Name == name }) {
		label, name = label+"_"+severity, name+" ("+severity+")"
	}
	body := file.Body().AppendNewBlock("resource", []string{families.NotificationRoute.TypeName(), label}).Body()
	body.SetAttributeValue(route.Name().Name(), cty.StringVal(name))
	lead := "A route for it:"
	switch {
	case blocker != nil && len(texts) == 0:
		return fmt.Sprintf("Mend route %q, or give the check alert_labels for a route of its own.", blocker.Name)
	case blocker != nil:
		lead = fmt.Sprintf("Mend route %q, or add one that is tried before it:", blocker.Name)
		body.SetAttributeValue(route.Priority().Name(), cty.NumberIntVal(blocker.Priority-1))
	case len(texts) == 0:
		lead = "A route for every alert that no other takes:"
		last := int64(lastPriority)
		for _, other := range routing.Ordered() {
			last = max(last, other.Priority+1)
		}
		body.SetAttributeValue(route.Priority().Name(), cty.NumberIntVal(last))
	}
	if len(texts) > 0 {
		body.SetAttributeValue(route.MatchLabels().Attribute().Name, cty.ObjectVal(texts))
		if check.AlertLabels().IsKnown() {
			address := families.DeclarativeCheck.TypeName() + "." + families.DeclarativeCheck.Label(check.Record())
			body.SetAttributeRaw(route.MatchLabels().Attribute().Name, hclwrite.TokensForIdentifier(address+"."+check.AlertLabels().Attribute().Name))
		}
		if bySeverity {
			body.SetAttributeValue(route.MatchSeverities().Attribute().Name, cty.TupleVal([]cty.Value{cty.StringVal(severity)}))
		}
	}
	body.SetAttributeRaw(route.Steps().Attribute().Name, hclwrite.TokensForIdentifier(`[{ channels = ["CHANNEL"] }]`))
	return lead + "\n\n  " + strings.ReplaceAll(strings.TrimSpace(string(file.Bytes())), "\n", "\n  ")
}
