package alerting

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/families"
	"github.com/serviceradar/terraform-provider-serviceradar/gen/views"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring/paging"
)

// lastPriority puts a route that takes every alert behind those that are added later at the default, 100.
const lastPriority = 1000

// routeProposal is a route that an untold alert would reach, and that takes none from another team.
type routeProposal struct {
	check   views.DeclarativeCheck
	untold  paging.Outcome
	routing paging.Routing
	// graverIsTold says that a graver alert of the check has a route, so the new one is for this severity alone.
	graverIsTold bool
}

// text is the advice, with the block to paste.
func (p routeProposal) text() string {
	labels := p.matchableLabels()
	blocker := p.untold.Blocker
	if blocker != nil && len(labels) == 0 {
		return fmt.Sprintf("Mend route %q, or give the check alert_labels for a route of its own.", blocker.Name)
	}

	route := views.NotificationRouteOf(nil)
	file := hclwrite.NewEmptyFile()
	blockLabel, name := p.names()
	body := file.Body().AppendNewBlock("resource", []string{families.NotificationRoute.TypeName(), blockLabel}).Body()
	body.SetAttributeValue(route.Name().Name(), cty.StringVal(name))

	lead := "A route for it:"
	switch {
	case blocker != nil:
		lead = fmt.Sprintf("Mend route %q, or add one that is tried before it:", blocker.Name)
		body.SetAttributeValue(route.Priority().Name(), cty.NumberIntVal(blocker.Priority-1))
	case len(labels) == 0:
		lead = "A route for every alert that no other takes:"
		body.SetAttributeValue(route.Priority().Name(), cty.NumberIntVal(p.priorityAfterAll()))
	}
	if len(labels) > 0 {
		p.writeMatch(body, labels)
	}
	body.SetAttributeRaw(route.Steps().Attribute().Name, hclwrite.TokensForIdentifier(`[{ channels = ["CHANNEL"] }]`))

	block := strings.TrimSpace(string(file.Bytes()))
	return lead + "\n\n  " + strings.ReplaceAll(block, "\n", "\n  ")
}

// matchableLabels has a placeholder for each value, since a label may be sensitive.
func (p routeProposal) matchableLabels() map[string]cty.Value {
	labels := map[string]cty.Value{}
	for key, label := range p.untold.Alert.Labels {
		if _, isText := label.(string); isText && paging.IsLabelKey(key) {
			labels[key] = cty.StringVal("VALUE")
		}
	}
	return labels
}

// names are the check's own, with the severity where a route may have those already.
func (p routeProposal) names() (blockLabel, name string) {
	blockLabel = families.DeclarativeCheck.Label(p.check.Record())
	name = p.check.Name().Value()
	isTaken := slices.ContainsFunc(p.routing.Routes(), func(r paging.Route) bool { return r.Name == name })
	if p.graverIsTold || isTaken {
		severity := p.untold.Alert.Severity()
		return blockLabel + "_" + severity, name + " (" + severity + ")"
	}
	return blockLabel, name
}

func (p routeProposal) priorityAfterAll() int64 {
	priority := int64(lastPriority)
	for _, other := range p.routing.Routes() {
		if other.Enabled {
			priority = max(priority, other.Priority+1)
		}
	}
	return priority
}

// writeMatch refers to the check's alert_labels, if it has them.
func (p routeProposal) writeMatch(body *hclwrite.Body, labels map[string]cty.Value) {
	route := views.NotificationRouteOf(nil)
	if own := p.check.AlertLabels(); own.IsKnown() {
		f := families.DeclarativeCheck
		reference := f.TypeName() + "." + f.Label(p.check.Record()) + "." + own.Attribute().Name
		body.SetAttributeRaw(route.MatchLabels().Attribute().Name, hclwrite.TokensForIdentifier(reference))
	} else {
		body.SetAttributeValue(route.MatchLabels().Attribute().Name, cty.ObjectVal(labels))
	}
	if p.graverIsTold {
		severities := cty.TupleVal([]cty.Value{cty.StringVal(p.untold.Alert.Severity())})
		body.SetAttributeValue(route.MatchSeverities().Attribute().Name, severities)
	}
}
