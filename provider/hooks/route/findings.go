package route

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/codec"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/views"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/declared"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/findings"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/former/monitoring"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/spelling"
)

// words lists the values that a field can have, where it has few.
var words = map[string][]string{
	severityField:       {"info", "warning", "critical", "emergency"},
	"alert.status":      {"pending", "acknowledged", "resolved", "escalated", "suppressed"},
	"alert.source_type": {"service_check", "device", "gateway", "agent", "event", "system", "external"},
}

func fault(code findings.Code, at family.Viewer, summary, detail string) findings.Finding {
	return findings.Finding{Code: code, Path: codec.PathOf(at), Summary: summary, Detail: detail}
}

// Findings lists what ServiceRadar accepts in a route, and then tells nobody by.
func Findings(values family.Record) (found []findings.Finding) {
	values = withExpression(values)
	route := routeOf(values)
	for _, test := range monitoring.Tests(declared.Route(values).Match, false) {
		if slices.Contains(unsetFields, test.Field) {
			found = append(found, fault(findings.UnsetField, route.MatchExpression(), "No alert from a rule has "+test.Field,
				"Only an alert that is posted to the API can. Give the check or the rule a label, and match that with match_labels."))
		}
		for _, operand := range test.Operands() {
			word, _ := operand.(string)
			if known := words[test.Field]; known != nil && (test.Operator == "equals" || test.Operator == "in") && !slices.Contains(known, word) {
				found = append(found, fault(findings.NeverMatches, route.MatchExpression(), fmt.Sprintf("%s is never %s", test.Field, family.Document(operand)),
					"Letter case counts. Write one of "+strings.Join(known, ", ")+"."))
			}
		}
	}
	if route.Steps().IsKnown() && contentIsKnown(route) {
		found = append(found, stepFindings(contentOf(route), true, route.Steps())...)
	}
	return found
}

func stepFindings(policy monitoring.Policy, linksKnown bool, at family.Viewer) (found []findings.Finding) {
	if len(policy.Steps) == 0 {
		return append(found, fault(findings.IdleStep, at, "The route has no step", "It takes its alerts from later routes, and tells nobody. Add a step."))
	}
	if !(monitoring.Routing{LinksKnown: linksKnown}).StartsAtOnce(policy) {
		found = append(found, fault(findings.NoFirstStep, at, "No step is due when an alert fires", "ServiceRadar then never looks at the alert again, and nobody is told. "+
			"Give a step with a channel delay_seconds = 0. To hold the first message back, set group_wait_seconds."))
	}
	for i, step := range policy.Steps {
		if len(step.Channels) == 0 && linksKnown {
			found = append(found, fault(findings.IdleStep, at, fmt.Sprintf("Step %d has no channel", i+1), "It tells nobody. Name a channel, or remove the step."))
		}
		if i > 0 && step.DelaySeconds < policy.Steps[i-1].DelaySeconds {
			found = append(found, fault(findings.FallingDelay, at, fmt.Sprintf("Step %d is due before step %d", i+1, i), "Each delay counts from when the alert fired, not from the step before. Add the delays up."))
		}
	}
	return found
}

func unknownChannel(name string, routing monitoring.Routing) string {
	var names []string
	for _, channel := range routing.Channels {
		names = append(names, channel.Name)
	}
	if len(names) == 0 {
		return fmt.Sprintf("No channel is named %q. The server shows none at all: make it in the UI, or give this account notifications.channels.view.", name)
	}
	return fmt.Sprintf("No channel is named %q.%s Channels are made in the UI.", name, spelling.DidYouMean(name, names))
}

// linkedInstead names the channels that the server's route has, and the configuration lacks, in the step that names a
// missing one. A channel that is renamed keeps its links.
func linkedInstead(missing string, route views.NotificationRoute, routing monitoring.Routing) string {
	i := slices.IndexFunc(routing.Routes, func(held monitoring.Route) bool { return held.ID == route.ID().Value() })
	if i < 0 {
		return ""
	}
	heldSteps := routing.Policies[routing.Routes[i].PolicyID].Steps
	for n, step := range contentOf(route).Steps {
		if n >= len(heldSteps) || !slices.Contains(step.Channels, missing) {
			continue
		}
		for _, id := range heldSteps[n].Channels {
			if linked := routing.Channels[id].Name; !slices.Contains(step.Channels, linked) {
				return fmt.Sprintf(" Step %d is linked to %q now. If that is the same channel, renamed, write its new name.", n+1, linked)
			}
		}
	}
	return ""
}

// Review lists the findings of a route that hang on what else the server holds.
func Review(values family.Record, routing monitoring.Routing, rules []monitoring.Rule) (found []findings.Finding) {
	route := routeOf(values)
	var at family.Viewer = route.Steps()
	policy, unknown := withChannelIDs(contentOf(route), routing)
	if held, exists := routing.Policies[route.EscalationPolicyID().Value()]; exists && route.Steps().IsNull() {
		policy, at = held, route.EscalationPolicyID()
		found = stepFindings(policy, routing.LinksKnown, at)
	}
	for _, name := range unknown {
		found = append(found, fault(findings.UnknownChannel, at, fmt.Sprintf("Unknown channel %q", name), unknownChannel(name, routing)+linkedInstead(name, route, routing)+" Without it the apply fails, even if the finding is accepted."))
	}
	for _, id := range slices.Sorted(maps.Keys(routing.Channels)) {
		if channel := routing.Channels[id]; channel.Fault() != "" && slices.ContainsFunc(policy.Steps, func(s monitoring.Step) bool { return slices.Contains(s.Channels, id) }) {
			found = append(found, fault(findings.DeadChannel, at, fmt.Sprintf("Channel %q is %s", channel.Name, channel.Fault()), "Its messages may reach nobody. Mend it in the UI, or name another."))
		}
	}
	if route.MatchExpression().IsUnknown() || route.Priority().IsUnknown() || route.Continue().IsUnknown() {
		return found
	}
	own := declared.Route(values)
	own.ID, own.Enabled = cmp.Or(own.ID, "new"), true // which sorts after every UUID, as a new route does
	routing.Routes = append(slices.DeleteFunc(slices.Clone(routing.Routes), func(other monitoring.Route) bool {
		return other.Name == own.Name || other.ID == route.ID().Value()
	}), own)
	found = append(found, orderFindings(own, routing.Ordered(), route.Priority())...)
	takes := func(alert monitoring.Alert) bool {
		return slices.ContainsFunc(routing.Choose(alert), func(t monitoring.Taker) bool { return t.Name == own.Name })
	}
	for _, rule := range rules {
		if rule.Enabled && !rule.Managed && rule.CooldownSeconds > 0 && slices.ContainsFunc(rule.Forecasts(), takes) {
			return append(found, fault(findings.SwallowedMessage, route.Name(), fmt.Sprintf("The cooldown of rule %q can swallow a message", rule.Name), fmt.Sprintf(
				"Within %d s of a message, ServiceRadar drops the all-clear and the page for a second outage. Set cooldown_seconds = 0 on the rules that this route takes.", rule.CooldownSeconds)))
		}
	}
	return found
}

func orderFindings(own monitoring.Route, ordered []monitoring.Route, at family.Viewer) (found []findings.Finding) {
	place := slices.IndexFunc(ordered, func(r monitoring.Route) bool { return r.Name == own.Name })
	for i, other := range ordered {
		first, second := ordered[min(i, place)], ordered[max(i, place)]
		switch {
		case i == place:
		case !first.Continue && len(monitoring.Tests(first.Match, false)) == 0 && monitoring.Matches(first.Match, nil) == monitoring.Yes:
			found = append(found, fault(findings.ShadowedRoute, at, fmt.Sprintf("Route %q is never reached", second.Name),
				fmt.Sprintf("Route %q is tried first, and takes every alert. Give that one a higher number as its priority, or continue = true.", first.Name)))
		case other.Priority == own.Priority && (!own.Continue || !other.Continue) && canShare(own.Match, other.Match):
			found = append(found, fault(findings.ShadowedRoute, at, fmt.Sprintf("Route %q has the same priority", other.Name),
				"One alert can match both, and then goes to whichever was made first. Give them different priorities."))
		}
	}
	return found
}

// canShare is false where two expressions demand different values of one field, or one takes nothing.
func canShare(x, y monitoring.Expression) bool {
	exact := func(e monitoring.Expression) []monitoring.Test {
		return slices.DeleteFunc(monitoring.Tests(e, true), func(t monitoring.Test) bool { return t.Operator != "equals" && t.Operator != "in" })
	}
	for _, e := range []monitoring.Expression{x, y} {
		if len(monitoring.Tests(e, false)) == 0 && monitoring.Matches(e, nil) == monitoring.No {
			return false
		}
	}
	return !slices.ContainsFunc(exact(x), func(left monitoring.Test) bool {
		return slices.ContainsFunc(exact(y), func(right monitoring.Test) bool {
			return left.Field == right.Field && !slices.ContainsFunc(left.Operands(), func(v monitoring.Value) bool {
				return slices.ContainsFunc(right.Operands(), func(other monitoring.Value) bool { return fmt.Sprint(v) == fmt.Sprint(other) })
			})
		})
	})
}
