package route

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/api"
	"github.com/serviceradar/terraform-provider-serviceradar/gen/families"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/catalog"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/client"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/former/monitoring"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/remote"
)

// nameOf starts the name of each policy that the provider makes for a content. A number follows, for when one was edited.
func nameOf(policy monitoring.Policy) string {
	digest := sha256.New()
	_, _ = fmt.Fprintln(digest, policy.RepeatCount, policy.RepeatIntervalSeconds, policy.ResolveNotifies) // a hash cannot fail
	for _, step := range policy.Steps {
		_, _ = fmt.Fprintln(digest, step.Number, step.DelaySeconds, step.Condition, step.Channels)
	}
	return fmt.Sprintf("terraform-%x-", digest.Sum(nil)[:8])
}

// withChannelIDs resolves a content's channels. It also returns the names that no channel has.
func withChannelIDs(content monitoring.Policy, routing monitoring.Routing) (_ monitoring.Policy, unknown []string) {
	ids := map[string]string{}
	for id, channel := range routing.Channels {
		ids[channel.Name] = id
	}
	content.Steps = slices.Clone(content.Steps)
	for i, step := range content.Steps {
		content.Steps[i].Channels = nil
		for _, name := range step.Channels {
			if id, found := ids[name]; found {
				content.Steps[i].Channels = append(content.Steps[i].Channels, id)
			} else {
				unknown = append(unknown, name)
			}
		}
		slices.Sort(content.Steps[i].Channels)
	}
	return content, unknown
}

// lacking counts the steps and links that a policy lacks. It is negative for one that has anything else.
func lacking(policy, wanted monitoring.Policy, linksKnown bool) (count int) {
	if policy.RepeatCount != wanted.RepeatCount || policy.RepeatIntervalSeconds != wanted.RepeatIntervalSeconds || policy.ResolveNotifies != wanted.ResolveNotifies {
		return -1
	}
	for _, step := range policy.Steps {
		i := slices.IndexFunc(wanted.Steps, func(w monitoring.Step) bool {
			return w.Number == step.Number && w.DelaySeconds == step.DelaySeconds && w.Condition == step.Condition
		})
		if i < 0 || slices.ContainsFunc(step.Channels, func(id string) bool { return !slices.Contains(wanted.Steps[i].Channels, id) }) {
			return -1
		}
		if linksKnown {
			count += len(wanted.Steps[i].Channels) - len(step.Channels)
		}
	}
	return count + len(wanted.Steps) - len(policy.Steps)
}

// choose returns a policy that is whole or, failing that, one that an interrupted run began. One that a route uses is never
// added to, since an alert could meet it half-way. Without either, the result has a free name and no ID.
func choose(routing monitoring.Routing, wanted monitoring.Policy) (chosen monitoring.Policy) {
	taken := map[string]bool{}
	for _, id := range slices.Sorted(maps.Keys(routing.Policies)) {
		policy := routing.Policies[id]
		if taken[policy.Name] = true; !strings.HasPrefix(policy.Name, nameOf(wanted)) {
			continue
		}
		switch count := lacking(policy, wanted, routing.LinksKnown); {
		case count == 0:
			return policy
		case count > 0 && !slices.ContainsFunc(routing.Routes, func(route monitoring.Route) bool { return route.PolicyID == id }):
			chosen = policy
		}
	}
	for n := 1; chosen.Name == ""; n++ {
		if name := fmt.Sprint(nameOf(wanted), n); !taken[name] {
			chosen.Name = name
		}
	}
	return chosen
}

// provide returns the ID of a complete policy with the content. A name or a step that is taken means that an answer was
// lost, or that another run builds the same policy, so it looks again.
func (p *policies) provide(ctx context.Context, store *remote.Store, content monitoring.Policy) (id string, err error) {
	p.building.Lock()
	defer p.building.Unlock()
	for range len(content.Steps) + 3 {
		if id, err = provideOnce(ctx, store, content); !client.AsError(err).Says("has already been taken") {
			break
		}
	}
	if err != nil {
		return "", fmt.Errorf("Its escalation policy could not be completed, so the route was not written. The next apply goes on from here.\n\n%s", err.Error())
	}
	return id, nil
}

func provideOnce(ctx context.Context, store *remote.Store, content monitoring.Policy) (string, error) {
	routing, err := catalog.Routing(ctx, store)
	if err != nil {
		return "", err
	}
	wanted, unknown := withChannelIDs(content, routing)
	if len(unknown) > 0 {
		return "", errors.New(unknownChannel(unknown[0], routing))
	}
	if slices.ContainsFunc(slices.Collect(maps.Values(routing.Policies)), func(p monitoring.Policy) bool { return strings.HasPrefix(p.Name, nameOf(wanted)) }) {
		if routing, err = catalog.WithLinks(ctx, store, routing); err != nil {
			return "", err
		}
	}
	policy := choose(routing, wanted)
	if policy.ID == "" {
		attributes := api.EscalationPolicyAttributes{Name: policy.Name, RepeatCount: &wanted.RepeatCount, ResolveNotifies: &wanted.ResolveNotifies}
		attributes.Description.Set("Terraform made this policy for the steps of a route. Change them there: an edit here is undone.")
		if wanted.RepeatIntervalSeconds > 0 {
			attributes.RepeatIntervalSeconds.Set(wanted.RepeatIntervalSeconds)
		}
		if policy.ID, err = post(ctx, store, (*api.Client).CreateEscalationPolicyWithBody, api.EscalationPolicyTypeNotificationEscalationPolicy, attributes); err != nil {
			return "", err
		}
	}
	for _, step := range wanted.Steps {
		var held monitoring.Step
		if i := slices.IndexFunc(policy.Steps, func(s monitoring.Step) bool { return s.Number == step.Number }); i >= 0 {
			held = policy.Steps[i]
		} else if held.ID, err = post(ctx, store, (*api.Client).CreateEscalationStepWithBody, api.EscalationStepTypeNotificationEscalationStep, api.EscalationStepAttributes{
			PolicyId: policy.ID, StepNumber: step.Number, DelaySeconds: &step.DelaySeconds, Condition: new(api.StepCondition(step.Condition)),
		}); err != nil {
			return "", err
		}
		// Where links are hidden each is sent again, which changes nothing if it is there.
		for _, channel := range slices.DeleteFunc(slices.Clone(step.Channels), func(id string) bool { return slices.Contains(held.Channels, id) }) {
			link := api.StepChannelAttributes{StepId: held.ID, ChannelId: channel}
			if _, err = post(ctx, store, (*api.Client).LinkStepChannelWithBody, api.StepChannelTypeNotificationEscalationStepChannel, link); err != nil {
				return "", err
			}
		}
	}
	return policy.ID, nil
}

type sender func(*api.Client, context.Context, string, io.Reader, ...api.RequestEditorFn) (*http.Response, error)

// post creates a JSON:API resource, and returns its ID. Each of these is unique by what is sent, so it is safe to repeat.
func post[Type ~string, Attributes any](ctx context.Context, store *remote.Store, send sender, kind Type, attributes Attributes) (string, error) {
	type resource struct {
		Type       Type       `json:"type"`
		Attributes Attributes `json:"attributes"`
	}
	type answer struct {
		Data struct {
			ID string `json:"id"`
		} `json:"data"`
	}
	defer store.BeginWrite(families.NotificationRoute)()
	created, err := client.Fetch(ctx, store.Client, client.Request{
		Permission: families.CreateEscalationPolicyPermission, Status: http.StatusCreated,
		MayBeAnonymous: func(status int, _ []byte) bool { return status == http.StatusForbidden },
		Send: func(ctx context.Context, c *api.Client) (*http.Response, error) {
			return send(c, ctx, "application/vnd.api+json", strings.NewReader(family.Document(map[string]resource{"data": {kind, attributes}})))
		},
	}, func(created answer) bool { return created.Data.ID != "" })
	return created.Data.ID, err
}
