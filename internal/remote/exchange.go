package remote

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/api"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/client"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
)

// policy is what a caller decides about a request. The zero value retries transient failures.
type policy struct {
	// shrink, if set, is given each listed row as it is decoded, and returns what to keep of it.
	shrink func(family.Record) family.Record
	retry  client.Retry
	giveUp func(*client.Error) bool
	// callerVerifies says that the caller proves the token good, so that an empty answer costs no further request.
	callerVerifies bool
	// keepsGone leaves in a list the rows that Store.Gone would hide.
	keepsGone bool
}

// exchange sends one of a family's operations.
func (s *Store) exchange(
	ctx context.Context, f *family.Family, operation *family.Operation, call family.Call, how policy,
) (*client.Response, error) {
	if err := s.Reaches(f); err != nil {
		return nil, err
	}
	request := client.Request{
		Status:      operation.Status,
		Permission:  operation.Permission,
		ReadOnly:    operation.ReadOnly,
		RateLimited: operation.RateLimited,
		Retry:       how.retry,
		GiveUp:      how.giveUp,
		List:        operation == f.List || takesJSON(f),
		Secrets:     secretsIn(f, call),
		Send: func(ctx context.Context, c *api.Client) (*http.Response, error) {
			if operation == f.List && !f.Paged && call.After != "" {
				c = withQuery(c, call.After)
			}
			return operation.Send(ctx, c, call)
		},
	}
	if f.EmptyWhenUnauthenticated && !how.callerVerifies {
		request.MayBeAnonymous = anonymousAnswers(f, operation, call)
		if call.ID != "" || len(call.Values) > 0 {
			request.TokenProbe = tokenProbe(f)
		}
	}
	answer, err := s.Client.Do(ctx, request)
	refusal := client.AsError(err)
	if refusal.NotFound() && call.ID == "" && refusal.Remedy == "" {
		refusal.Remedy = missingRouteRemedy(f)
	}
	return answer, err
}

// anonymousAnswers recognises what an operation also answers to a token that it did not accept.
func anonymousAnswers(f *family.Family, operation *family.Operation, call family.Call) func(status int, body []byte) bool {
	return func(status int, body []byte) bool {
		switch {
		case operation == f.List && status == http.StatusOK:
			rows, _, err := f.SplitPage(body)
			return err == nil && len(rows) == 0
		case status == http.StatusNotFound:
			return call.ID != ""
		}
		return status == http.StatusForbidden && !f.ReadOnly
	}
}

// MissingRoute is the remedy for a 404 from a route that no resource stands for.
const MissingRoute = "The server is too old to have this route, or the endpoint is not ServiceRadar's. " + upgradeRemedy

const upgradeRemedy = "Upgrade ServiceRadar, or leave that type out."

func missingRouteRemedy(f *family.Family) string {
	if f.ReadOnly {
		return MissingRoute
	}
	return fmt.Sprintf("The server has no route %s: it is too old for %s, or the endpoint is not ServiceRadar's. %s",
		f.Path, f.TypeName(), upgradeRemedy)
}

// secretsIn leaves out a secret's public field, which the server reports as its username.
func secretsIn(f *family.Family, call family.Call) []string {
	var secrets []string
	for key, value := range call.Material {
		isPublic := f.Rotate != nil && (key == "username" || key == "user")
		if !isPublic {
			secrets = append(secrets, value)
		}
	}
	return secrets
}

// takesJSON reports a family with free-form arguments, whose single objects can be as large as a list.
func takesJSON(f *family.Family) bool {
	return slices.ContainsFunc(f.Attributes, func(a family.Attribute) bool { return a.IsJSON() && a.Mode != family.Computed })
}

// decode refuses JSON that is not the object asked for. An empty key accepts any object.
func (s *Store) decode(f *family.Family, answer *client.Response, key string) (family.Record, error) {
	object, err := f.Decode(answer.Body)
	if err != nil {
		return nil, undecodable(answer, "one "+f.Noun, err)
	}
	isAnother := key != "" && !strings.EqualFold(f.KeyOf(object), key)
	if !hasKey(f, object) || isAnother {
		return nil, answer.Unexpected(fmt.Errorf("it is not the %s that was asked for", f.Noun))
	}
	if name := missingIdentity(f, object); name != "" {
		return nil, answer.Unexpected(fmt.Errorf("the %s in it has no %s", f.Noun, name))
	}
	s.finishDecoding(f, object, answer.Header.Get("ETag"))
	return object, nil
}

// undecodable describes an answer that cannot be read. One that is right but for a field's type is ServiceRadar's own.
func undecodable(answer *client.Response, what string, err error) *client.Error {
	if _, isMistyped := errors.AsType[*family.TypeError](err); !isMistyped {
		return answer.Unexpected(fmt.Errorf("it is not the JSON of %s (%w)", what, err))
	}
	refusal := answer.Unexpected(err)
	refusal.Remedy = "The server's API differs from the one that this provider was built for. Use the provider release that goes with the server."
	return refusal
}
