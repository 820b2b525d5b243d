package route

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring/paging"
)

// policyNamePrefix starts the name of each policy that the provider makes with these steps and repeats. A number
// follows, for when one was edited.
func policyNamePrefix(policy paging.Policy) string {
	digest := sha256.New()
	_, _ = fmt.Fprintln(digest, policy.RepeatCount, policy.RepeatIntervalSeconds, policy.ResolveNotifies) // a hash cannot fail
	for _, step := range policy.Steps {
		_, _ = fmt.Fprintln(digest, step.Number, step.DelaySeconds, step.Condition, step.Channels)
	}
	return fmt.Sprintf("terraform-%x-", digest.Sum(nil)[:8])
}

// policiesMadeFor returns the server's policies that are named after the wanted one, oldest first.
func policiesMadeFor(routing paging.Routing, wanted paging.Policy) []paging.Policy {
	prefix := policyNamePrefix(wanted)
	var made []paging.Policy
	for _, id := range slices.Sorted(maps.Keys(routing.Policies)) {
		if policy := routing.Policies[id]; strings.HasPrefix(policy.Name, prefix) {
			made = append(made, policy)
		}
	}
	return made
}

// choosePolicy returns a policy that is whole or, failing that, one that an interrupted run began. One that a route uses
// is never added to, since an alert could meet it half-way. Without either, the result has a free name and no ID.
func choosePolicy(routing paging.Routing, wanted paging.Policy) paging.Policy {
	made := policiesMadeFor(routing, wanted)
	var unfinished paging.Policy
	for _, policy := range made {
		missing, isPart := missingParts(policy, wanted, routing.LinksKnown)
		if !isPart {
			continue
		}
		if missing == 0 {
			return policy
		}
		if !slices.ContainsFunc(routing.Routes(), func(route *paging.Route) bool { return route.PolicyID == policy.ID }) {
			unfinished = policy
		}
	}
	if unfinished.ID != "" {
		return unfinished
	}
	for n := 1; ; n++ {
		name := fmt.Sprint(policyNamePrefix(wanted), n)
		if !slices.ContainsFunc(made, func(policy paging.Policy) bool { return policy.Name == name }) {
			return paging.Policy{Name: name}
		}
	}
}

// missingParts counts the steps and links of the wanted policy that another lacks. isPart is false for one that has
// anything else.
func missingParts(policy, wanted paging.Policy, linksKnown bool) (count int, isPart bool) {
	repeatsAlike := policy.RepeatCount == wanted.RepeatCount && policy.RepeatIntervalSeconds == wanted.RepeatIntervalSeconds
	if !repeatsAlike || policy.ResolveNotifies != wanted.ResolveNotifies {
		return 0, false
	}
	count = len(wanted.Steps) - len(policy.Steps)
	for _, step := range policy.Steps {
		wantedStep, found := stepNumbered(wanted, step.Number)
		if !found || wantedStep.DelaySeconds != step.DelaySeconds || wantedStep.Condition != step.Condition {
			return 0, false
		}
		for _, id := range step.Channels {
			if !slices.Contains(wantedStep.Channels, id) {
				return 0, false
			}
		}
		if linksKnown {
			count += len(wantedStep.Channels) - len(step.Channels)
		}
	}
	return count, true
}

func stepNumbered(policy paging.Policy, number int64) (step paging.Step, found bool) {
	for _, step := range policy.Steps {
		if step.Number == number {
			return step, true
		}
	}
	return paging.Step{}, false
}
