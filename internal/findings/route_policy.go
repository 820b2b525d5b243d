package findings

import (
	"fmt"
	"slices"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring/paging"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/spelling"
)

// policyFindings lists the steps of a policy that tell nobody, or not when they seem to.
func policyFindings(route paging.Route, policy paging.Policy, linksKnown bool, at monitoring.Path) []Finding {
	var found []Finding
	add := func(code Code, summary, detail string) {
		found = append(found, Finding{Code: code, Path: at, Summary: summary, Detail: detail})
	}
	if len(policy.Steps) == 0 {
		add(IdleStep, "The route has no step", "It takes its alerts from later routes, and tells nobody. Add a step.")
		return found
	}
	if !policy.StartsAtOnce(linksKnown) {
		add(NoFirstStep, "No step is due when an alert fires", "ServiceRadar then never looks at the alert again, and nobody is told. "+
			"Give a step with a channel delay_seconds = 0. To hold the first message back, set group_wait_seconds.")
	}
	for i, step := range policy.Steps {
		if linksKnown && len(step.Channels) == 0 {
			add(IdleStep, fmt.Sprintf("Step %d has no channel", i+1), "It tells nobody. Name a channel, or remove the step.")
		}
		if i > 0 && step.DelaySeconds < policy.Steps[i-1].DelaySeconds {
			add(FallingDelay, fmt.Sprintf("Step %d is due before step %d", i+1, i),
				"Each delay counts from when the alert fired, not from the step before. Add the delays up.")
		}
	}
	return append(found, stepsBeforeTheWait(route, policy)...)
}

// OfNamedPolicy lists the faults of the steps of the policy that a route names.
func OfNamedPolicy(route paging.Route, routing paging.Routing) []Finding {
	held, exists := routing.Policies[route.PolicyID]
	if !exists {
		return nil
	}
	return policyFindings(route, held, routing.LinksKnown, route.Places.PolicyID.At)
}

// OfRouteAudience holds a route's steps, or else the policy that it names, against the server's channels.
func OfRouteAudience(route paging.Route, routing paging.Routing) []Finding {
	if held, exists := routing.Policies[route.PolicyID]; exists && route.Places.Steps.IsNull() {
		return append(OfNamedPolicy(route, routing), deadChannels(held, routing, route.Places.PolicyID.At)...)
	}
	at := route.Places.Steps.At
	policy, unknown := routing.ResolveChannels(route.OwnPolicy)
	var found []Finding
	for _, name := range unknown {
		found = append(found, Finding{
			Code: UnknownChannel, Path: at, Summary: fmt.Sprintf("Unknown channel %q", name),
			Detail: ExplainUnknownChannel(name, routing) + suggestRenamedChannel(name, route, routing) + " Without it the apply fails.",
		})
	}
	return append(found, deadChannels(policy, routing, at)...)
}

func deadChannels(policy paging.Policy, routing paging.Routing, at monitoring.Path) []Finding {
	var ids []string
	for _, step := range policy.Steps {
		ids = append(ids, step.Channels...)
	}
	slices.Sort(ids)

	var found []Finding
	for _, id := range slices.Compact(ids) {
		if channel, exists := routing.Channels[id]; exists && channel.Problem() != "" {
			found = append(found, Finding{
				Code: DeadChannel, Path: at, Summary: fmt.Sprintf("Channel %q is %s", channel.Name, channel.Problem()),
				Detail: "Its messages may reach nobody. Mend it in the UI, or name another.",
			})
		}
	}
	return found
}

// ExplainUnknownChannel says that no channel has a name, and what may have been meant.
func ExplainUnknownChannel(name string, routing paging.Routing) string {
	if len(routing.Channels) == 0 {
		return fmt.Sprintf("No channel is named %q. The server shows none at all: make it in the UI, "+
			"or give this account notifications.channels.view.", name)
	}
	var names []string
	for _, channel := range routing.Channels {
		names = append(names, channel.Name)
	}
	slices.Sort(names)
	return fmt.Sprintf("No channel is named %q.%s Channels are made in the UI.", name, spelling.DidYouMean(name, names))
}

// suggestRenamedChannel names a channel that the server's route has, and the configuration lacks, in the step that names
// a missing one. A channel that is renamed keeps its links.
func suggestRenamedChannel(missing string, route paging.Route, routing paging.Routing) string {
	held, exists := routing.Route(route.ID)
	if !exists {
		return ""
	}
	heldSteps := routing.Policies[held.PolicyID].Steps
	for i, step := range route.OwnPolicy.Steps {
		if i >= len(heldSteps) || !slices.Contains(step.Channels, missing) {
			continue
		}
		for _, id := range heldSteps[i].Channels {
			if linked := routing.Channels[id].Name; !slices.Contains(step.Channels, linked) {
				return fmt.Sprintf(" Step %d is linked to %q now. If that is the same channel, renamed, write its new name.", i+1, linked)
			}
		}
	}
	return ""
}

// OfNewPolicy lists why the server would refuse to create the policy for a route's steps. floor is RuleSet.RepeatFloor.
func OfNewPolicy(route paging.Route, floor paging.Rule) []Finding {
	if !route.OwnPolicyIsKnown || route.OwnPolicy.RepeatCount == 0 {
		return nil
	}
	if route.OwnPolicy.RepeatIntervalSeconds >= floor.RenotifySeconds {
		return nil
	}
	remedy := fmt.Sprintf("Set repeat_interval_seconds = %d or more", floor.RenotifySeconds)
	if !floor.Managed {
		remedy += ", or lower that rule's first"
	}
	return []Finding{{
		Code: RepeatUnderFloor, Path: route.Places.RepeatInterval.At, Summary: "The repeat interval is under the server's floor",
		Detail: fmt.Sprintf("ServiceRadar refuses a policy that repeats sooner than the renotify_seconds of any enabled alert rule, "+
			"and rule %q has %d. %s. Under the floor the apply fails, even if the finding is accepted.", floor.Name, floor.RenotifySeconds, remedy),
	}}
}
