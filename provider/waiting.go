package provider

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/cenkalti/backoff/v5"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/client"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
)

const (
	waitArgument    = "wait"
	timeoutArgument = "timeout"
	// The write that records an observation also sets updated_at, a moment later.
	recordingLag = 100 * time.Millisecond
)

var (
	timeoutLimits      = family.Limits{Format: family.FormatDuration}
	uuidLimits         = family.Limits{Format: family.FormatUUID, NotBlank: true}
	timeoutDescription = fmt.Sprintf("How long to wait, such as `90s` or `15m`. Defaults to `%s`.", defaultTimeout)
)

// observation is one look at work that the server does by itself.
type observation struct {
	values   family.Record
	summary  string
	good     bool
	hopeless bool // waiting will not make it good
}

// await looks once or, when the configuration says to wait, until the result is good.
func (r *run) await(ctx context.Context, config family.Record, look func(context.Context) (observation, error)) (observation, error) {
	limit := defaultTimeout
	if configured, err := time.ParseDuration(timeoutLimits.Clean(config.Text(timeoutArgument))); err == nil {
		limit = configured
	}
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	if !config.Bool(waitArgument) {
		return look(ctx)
	}
	lastSeen, lastFailure, answered := "no answer from the server", "", false
	seen, err := backoff.Retry(ctx, func() (observation, error) {
		seen, err := look(ctx)
		switch {
		case client.AsError(err).Transient:
			// A request that the deadline itself cut short is news only when there is no other.
			if ctx.Err() == nil || lastFailure == "" && !answered {
				lastFailure = "\n\nThe last request failed: " + client.AsError(err).Reason
			}
			return seen, err
		case err != nil || seen.good:
			return seen, backoff.Permanent(err)
		case seen.hopeless:
			return seen, backoff.Permanent(fmt.Errorf("the result is not good, and waiting will not change it. Last seen: %s", seen.summary))
		}
		lastSeen, lastFailure, answered = seen.summary, "", true
		return seen, errors.New(seen.summary)
	}, r.pauses(2), untilDeadline)
	if err != nil && ctx.Err() != nil {
		return seen, fmt.Errorf("no good result came before the wait ended (timeout %s). Last seen: %s%s", limit, lastSeen, lastFailure)
	}
	return seen, err
}

// sinceLastChange reports whether an observation was made after the object was last changed.
func (r *run) sinceLastChange(observedAt string, object family.Record) bool {
	observed := timeOf(observedAt)
	return !observed.Add(recordingLag).Before(timeOf(object.Text(family.UpdatedAt))) &&
		observed.After(timeOf(r.store.WrittenAt(object.Text(family.ID))))
}

// describeObservation says a status in words, with its age.
func describeObservation(status, at string, current bool, object family.Record) string {
	switch {
	case at == "":
		return fmt.Sprintf("status %q, with nothing recorded yet", status)
	case !current:
		return fmt.Sprintf("status %q from %s, which is before the last change at %s", status, at, object.Text(family.UpdatedAt))
	}
	return fmt.Sprintf("status %q from %s", status, at)
}
