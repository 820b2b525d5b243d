package provider

import (
	"context"
	"errors"
	"fmt"

	"github.com/cenkalti/backoff/v5"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/client"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/hooks"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/lifecycle"
)

const (
	waitArgument    = "wait"
	timeoutArgument = "timeout"
)

var (
	uuidLimits         = family.Limits{Format: family.FormatUUID, NotBlank: true}
	timeoutDescription = fmt.Sprintf("How long to wait, such as `90s` or `15m`. Defaults to `%s`.", lifecycle.DefaultTimeout)
)

// await looks once or, when the configuration says to wait, until the result is good.
func (r *run) await(ctx context.Context, config family.Record, look func(context.Context) (hooks.Observation, error)) (hooks.Observation, error) {
	limit := lifecycle.DurationOr(config.Text(timeoutArgument), lifecycle.DefaultTimeout)
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	if !config.Bool(waitArgument) {
		return look(ctx)
	}
	lastSeen, lastFailure, answered := "no answer from the server", "", false
	seen, err := backoff.Retry(ctx, func() (hooks.Observation, error) {
		seen, err := look(ctx)
		switch {
		case client.AsError(err).Transient:
			// A request that the deadline itself cut short is news only when there is no other.
			if ctx.Err() == nil || lastFailure == "" && !answered {
				lastFailure = "\n\nThe last request failed: " + client.AsError(err).Reason
			}
			return seen, err
		case err != nil || seen.Good:
			return seen, backoff.Permanent(err)
		case seen.Hopeless:
			return seen, backoff.Permanent(fmt.Errorf("the result is not good, and waiting will not change it. Last seen: %s", seen.Summary))
		}
		lastSeen, lastFailure, answered = seen.Summary, "", true
		return seen, errors.New(seen.Summary)
	}, r.store.Pauses(2)...)
	if err != nil && ctx.Err() != nil {
		return seen, fmt.Errorf("no good result came before the wait ended (timeout %s). Last seen: %s%s\n\nFix that, or raise timeout.", limit, lastSeen, lastFailure)
	}
	return seen, err
}
