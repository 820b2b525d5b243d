package wholeplan

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/zclconf/go-cty/cty"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/families"
	"github.com/serviceradar/terraform-provider-serviceradar/gen/views"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring/paging"
)

// lastPriority puts a route that takes every alert behind those that are added later at the default, 100.
const lastPriority = 1000

// routeProposal is a route that an untold alert would reach, and that takes none from another team.
type routeProposal struct {
	estate paging.Estate
	untold paging.Outcome
	// otherIsTold says that another alert of the same source has a route, so the new one is for this severity alone.
	otherIsTold bool
}

// proposeRoute is the advice for an untold alert, after a space; "" where no route would help.
func proposeRoute(estate paging.Estate, untold paging.Outcome, all []paging.Outcome) string {
	if untold.IsUnsure || len(estate.Routing.Follow(untold.Alert).WhyNone) == 0 {
		return ""
	}
	isTold := func(o paging.Outcome) bool { return o.Source == untold.Source && !o.IsUntold() }
	return " " + routeProposal{estate: estate, untold: untold, otherIsTold: slices.ContainsFunc(all, isTold)}.text()
}

// text has the block to paste. That refers to no check, since a route which did would be planned too late to be seen.
func (p routeProposal) text() string {
	labels := p.matchableLabels()
	blocker := p.untold.Blocker
	if blocker != nil && p.match().Covers(blocker.Match) {
		return fmt.Sprintf("Mend route %q, or give the alert another label for a route of its own.", blocker.Name)
	}

	route := views.NotificationRouteOf(nil)
	name := p.name()
	file := hclwrite.NewEmptyFile()
	blockLabel := families.NotificationRoute.Label(route.SetName(types.StringValue(name)).Record())
	body := file.Body().AppendNewBlock("resource", []string{families.NotificationRoute.TypeName(), blockLabel}).Body()
	body.SetAttributeValue(route.Name().Name(), cty.StringVal(name))
	lead := "Mend the label or the route, or add a route for it:"
	switch {
	case blocker != nil:
		lead = fmt.Sprintf("Mend route %q, or add one that is tried before it:", blocker.Name)
		body.SetAttributeValue(route.Priority().Name(), cty.NumberIntVal(blocker.Priority-1))
	case len(labels) == 0:
		lead = "A route for every alert that no other takes:"
		body.SetAttributeValue(route.Priority().Name(), cty.NumberIntVal(p.priorityAfterAll()))
	}
	if len(labels) > 0 {
		body.SetAttributeValue(route.MatchLabels().Attribute().Name, cty.ObjectVal(labels))
	}
	if len(labels) > 0 && p.otherIsTold {
		severities := cty.TupleVal([]cty.Value{cty.StringVal(p.untold.Alert.Severity())})
		body.SetAttributeValue(route.MatchSeverities().Attribute().Name, severities)
	}
	body.SetAttributeRaw(route.Steps().Attribute().Name, hclwrite.TokensForIdentifier(`[{ channels = ["CHANNEL"] }]`))
	block := strings.TrimSpace(string(file.Bytes()))
	return lead + "\n\n  " + strings.ReplaceAll(block, "\n", "\n  ")
}

// match is that of a route on the alert's labels. It would leave nothing for a later route that it covers.
func (p routeProposal) match() paging.Expression {
	tests := monitoring.Object{}
	for key := range p.matchableLabels() {
		tests[paging.MetadataPrefix+key] = p.untold.Alert.Labels[key]
	}
	return paging.ParseExpression(tests)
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

// name is that of the alert's source, or of a catch-all, with the severity where a route may have it already.
func (p routeProposal) name() string {
	name := p.estate.Name(p.untold.Source)
	if len(p.matchableLabels()) == 0 {
		name = "Everything else"
	}
	if _, isTaken := p.estate.Routing.RouteNamed(name); isTaken || p.otherIsTold {
		return name + " (" + p.untold.Alert.Severity() + ")"
	}
	return name
}

func (p routeProposal) priorityAfterAll() int64 {
	priority := int64(lastPriority)
	for _, other := range p.estate.Routing.Routes() {
		if other.Enabled {
			priority = max(priority, other.Priority+1)
		}
	}
	return priority
}
