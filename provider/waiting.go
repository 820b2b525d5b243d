package provider

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/cenkalti/backoff/v5"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/catalog"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/client"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/lifecycle"
)

const (
	waitArgument    = "wait"
	timeoutArgument = "timeout"
)

var (
	uuidLimits              = family.Limits{Format: family.FormatUUID, NotBlank: true}
	timeoutDescription      = fmt.Sprintf("How long to wait, such as `90s` or `15m`. Defaults to `%s`.", lifecycle.DefaultTimeout)
	syncTimeoutDescription  = fmt.Sprintf("How long to wait, such as `90s` or `15m`. Defaults to the repository's `sync_interval_seconds` plus `%s`.", lifecycle.DefaultTimeout)
	checkTimeoutDescription = fmt.Sprintf("How long to wait, such as `90s` or `15m`. Defaults to the check's `schedule.interval_seconds` plus `%s`, plus `agent_poll` if it has probes.", lifecycle.DefaultTimeout)
)

// await looks once or, when the configuration says to wait, until the result is good. Unless the configuration limits
// it, the wait lasts for the default timeout after the server's next attempt is due.
func (r *run) await(ctx context.Context, config family.Record, look func(context.Context) (catalog.Observation, error)) (catalog.Observation, error) {
	started, interval := time.Now(), time.Duration(0)
	limit := func() time.Duration {
		return lifecycle.DurationOr(config.Text(timeoutArgument), interval+lifecycle.DefaultTimeout)
	}
	// Only an answer tells the interval, so each look gets the deadline as it then stands.
	waiting, stop := context.WithCancel(ctx)
	defer stop()
	expiry := time.AfterFunc(limit(), stop)
	defer expiry.Stop()
	lookInTime := func() (seen catalog.Observation, late bool, err error) {
		ctx, cancel := context.WithDeadline(ctx, started.Add(limit()))
		defer cancel()
		if seen, err = look(ctx); seen.Interval > interval {
			interval = seen.Interval
			expiry.Reset(time.Until(started.Add(limit())))
		}
		return seen, ctx.Err() != nil, err
	}
	if !config.Bool(waitArgument) {
		seen, _, err := lookInTime()
		seen.Summary = explained(ctx, seen)
		return seen, err
	}
	lastSeen, lastFailure, answered := catalog.Observation{Summary: "no answer from the server"}, "", false
	seen, err := backoff.Retry(waiting, func() (catalog.Observation, error) {
		seen, late, err := lookInTime()
		if late {
			stop()
		}
		switch {
		case client.AsError(err).Transient:
			// A request that the deadline itself cut short is news only when there is no other.
			if !late || lastFailure == "" && !answered {
				lastFailure = "\n\nThe last request failed: " + client.AsError(err).Reason
			}
			return seen, err
		case err != nil || seen.Good:
			return seen, backoff.Permanent(err)
		case seen.Hopeless:
			return seen, backoff.Permanent(fmt.Errorf("the result is not good, and waiting will not change it. Last seen: %s", seen.Summary))
		}
		lastSeen, lastFailure, answered = seen, "", true
		return seen, errors.New(seen.Summary)
	}, r.store.Pauses(2)...)
	if err != nil && waiting.Err() != nil {
		remedy := "Fix that, or raise timeout."
		if limit() <= interval {
			remedy = fmt.Sprintf("The next result can be %s away, and neither an edit nor a request brings that forward. Raise timeout above it, or leave timeout out.", interval)
		}
		return seen, fmt.Errorf("no good result came before the wait ended (timeout %s). Last seen: %s%s\n\n%s", limit(), explained(ctx, lastSeen), lastFailure, remedy)
	}
	return seen, err
}

func explained(ctx context.Context, seen catalog.Observation) string {
	if seen.Good || seen.Explain == nil {
		return seen.Summary
	}
	return seen.Summary + seen.Explain(ctx)
}
