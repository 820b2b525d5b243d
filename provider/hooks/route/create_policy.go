package route

import (
	"context"
	"errors"
	"io"
	"net/http"
	"slices"
	"strings"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/api"
	"github.com/serviceradar/terraform-provider-serviceradar/gen/families"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/catalog"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/client"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/findings"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring/paging"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/remote"
)

// ensurePolicy returns the ID of a complete policy for a route's steps. A name or a step that is taken means that an
// answer was lost, or that another run builds the same policy, so it looks again.
func ensurePolicy(ctx context.Context, store *remote.Store, held paging.Routing, own paging.Policy) (id string, err error) {
	wanted, unknown := held.ResolveChannels(own)
	if len(unknown) > 0 {
		return "", incomplete(errors.New(findings.ExplainUnknownChannel(unknown[0], held)))
	}
	for attempt := range len(own.Steps) + 3 {
		if attempt > 0 || len(policiesMadeFor(held, wanted)) > 0 {
			held, err = readCandidates(ctx, store, wanted)
			if err != nil {
				break
			}
		}
		id, err = completePolicy(ctx, store, held, wanted)
		if !client.AsError(err).Says("has already been taken") {
			break
		}
	}
	if err != nil {
		return "", incomplete(err)
	}
	return id, nil
}

// incomplete does not wrap the cause, since its status says nothing of the route.
func incomplete(cause error) error {
	return errors.New("Its escalation policy could not be completed, so the route was not written. " +
		"The next apply goes on from here.\n\n" + cause.Error())
}

// readCandidates reads what choosePolicy needs: the policies that are named after the wanted one, their links, and the routes.
func readCandidates(ctx context.Context, store *remote.Store, wanted paging.Policy) (paging.Routing, error) {
	routing, err := catalog.Routing(ctx, store)
	if err != nil {
		return routing, err
	}
	return catalog.WithLinksOf(ctx, store, routing, policiesMadeFor(routing, wanted), wanted)
}

// completePolicy creates whatever the server lacks of the policy for a route's steps.
func completePolicy(ctx context.Context, store *remote.Store, routing paging.Routing, wanted paging.Policy) (id string, err error) {
	policy := choosePolicy(routing, wanted)
	if policy.ID == "" {
		policy.ID, err = createPolicy(ctx, store, policy.Name, wanted)
		if err != nil {
			return "", err
		}
	}
	for _, step := range wanted.Steps {
		if err := completeStep(ctx, store, policy, step); err != nil {
			return "", err
		}
	}
	return policy.ID, nil
}

func createPolicy(ctx context.Context, store *remote.Store, name string, wanted paging.Policy) (id string, err error) {
	attributes := api.EscalationPolicyAttributes{Name: name, RepeatCount: &wanted.RepeatCount, ResolveNotifies: &wanted.ResolveNotifies}
	attributes.Description.Set("Terraform made this policy for the steps of a route. Change them there: an edit here is undone.")
	if wanted.RepeatIntervalSeconds > 0 {
		attributes.RepeatIntervalSeconds.Set(wanted.RepeatIntervalSeconds)
	}
	return post(ctx, store, (*api.Client).CreateEscalationPolicyWithBody, api.EscalationPolicyTypeNotificationEscalationPolicy, attributes)
}

// completeStep creates a step and its links. Where links are hidden each is sent again, which changes nothing if it is there.
func completeStep(ctx context.Context, store *remote.Store, policy paging.Policy, wanted paging.Step) (err error) {
	held, exists := stepNumbered(policy, wanted.Number)
	if !exists {
		step := api.EscalationStepAttributes{
			PolicyId:     policy.ID,
			StepNumber:   wanted.Number,
			DelaySeconds: &wanted.DelaySeconds,
			Condition:    new(api.StepCondition(wanted.Condition)),
		}
		held.ID, err = post(ctx, store, (*api.Client).CreateEscalationStepWithBody, api.EscalationStepTypeNotificationEscalationStep, step)
		if err != nil {
			return err
		}
	}
	for _, channel := range wanted.Channels {
		if slices.Contains(held.Channels, channel) {
			continue
		}
		link := api.StepChannelAttributes{StepId: held.ID, ChannelId: channel}
		_, err = post(ctx, store, (*api.Client).LinkStepChannelWithBody, api.StepChannelTypeNotificationEscalationStepChannel, link)
		if err != nil {
			return err
		}
	}
	return nil
}

type sender func(*api.Client, context.Context, string, io.Reader, ...api.RequestEditorFn) (*http.Response, error)

// post creates a JSON:API resource, and returns its ID. Each of these is unique by what is sent, so it is safe to repeat.
func post[Type ~string, Attributes any](
	ctx context.Context, store *remote.Store, send sender, kind Type, attributes Attributes,
) (string, error) {
	type resource struct {
		Type       Type       `json:"type"`
		Attributes Attributes `json:"attributes"`
	}
	type answer struct {
		Data struct {
			ID string `json:"id"`
		} `json:"data"`
	}
	body := family.Document(map[string]resource{"data": {Type: kind, Attributes: attributes}})
	request := client.Request{
		Permission:     families.CreateEscalationPolicyPermission,
		Status:         http.StatusCreated,
		MayBeAnonymous: func(status int, _ []byte) bool { return status == http.StatusForbidden },
		Send: func(ctx context.Context, c *api.Client) (*http.Response, error) {
			return send(c, ctx, "application/vnd.api+json", strings.NewReader(body))
		},
	}
	endWrite := store.BeginWrite(families.NotificationRoute)
	defer endWrite()
	created, err := client.Fetch(ctx, store.Client, request, func(created answer) bool { return created.Data.ID != "" })
	return created.Data.ID, err
}
