// Package waiting waits for work that the server does by itself, for the data sources and the action that take `wait`.
package waiting

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/cenkalti/backoff/v5"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/catalog"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/client"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/remote"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/lifecycle"
)

// The arguments that Await reads.
const (
	WaitArgument    = "wait"
	TimeoutArgument = "timeout"
)

// SyncTimeoutDescription describes the timeout of a wait for a repository's sync.
var SyncTimeoutDescription = DescribeTimeout("the repository's `sync_interval_seconds` plus `%s`")

// DescribeTimeout describes the timeout argument. In the words for its default, %s stands for lifecycle.DefaultTimeout.
func DescribeTimeout(defaultFormat string) string {
	return "How long to wait, such as `90s` or `15m`. Defaults to " + fmt.Sprintf(defaultFormat, lifecycle.DefaultTimeout) + "."
}

// Observer takes one look at the work.
type Observer func(context.Context) (catalog.Observation, error)

// Await observes once or, when the configuration says to wait, until the result is good. Unless the configuration
// limits it, the wait lasts for the default timeout after the server's next attempt is due.
func Await(ctx context.Context, store *remote.Store, config family.Record, observe Observer) (catalog.Observation, error) {
	pauses, stop := context.WithCancel(ctx)
	defer stop()
	w := &wait{observe: observe, timeout: config.Text(TimeoutArgument), started: time.Now(), stop: stop}
	w.expiry = time.AfterFunc(w.limit(), stop)
	defer w.expiry.Stop()

	if !config.Bool(WaitArgument) {
		seen, _, err := w.observeInTime(ctx)
		seen.Summary = explained(ctx, seen)
		return seen, err
	}
	seen, err := backoff.Retry(pauses, func() (catalog.Observation, error) { return w.attempt(ctx) }, store.Pauses(2)...)
	if err != nil && pauses.Err() != nil {
		return seen, w.timeoutError(ctx)
	}
	return seen, err
}

// wait is the state of one call of Await.
type wait struct {
	observe Observer
	timeout string // as configured; empty for the default
	started time.Time
	stop    func()      // ends the pauses between attempts
	expiry  *time.Timer // calls stop at the deadline

	interval    time.Duration        // the longest that an answer has reported
	lastSeen    *catalog.Observation // nil until the server has answered
	lastFailure string               // of a request since lastSeen, as a paragraph
}

func (w *wait) limit() time.Duration {
	return lifecycle.DurationOr(w.timeout, w.interval+lifecycle.DefaultTimeout)
}

func (w *wait) deadline() time.Time { return w.started.Add(w.limit()) }

// observeInTime observes under the deadline as it now stands. Only an answer tells the interval, and so moves the deadline.
func (w *wait) observeInTime(ctx context.Context) (seen catalog.Observation, late bool, err error) {
	ctx, cancel := context.WithDeadline(ctx, w.deadline())
	defer cancel()
	seen, err = w.observe(ctx)
	if seen.Interval > w.interval {
		w.interval = seen.Interval
		w.expiry.Reset(time.Until(w.deadline()))
	}
	return seen, ctx.Err() != nil, err
}

// attempt is one turn of the retry loop. An error that is not permanent asks for another.
func (w *wait) attempt(ctx context.Context) (catalog.Observation, error) {
	seen, late, err := w.observeInTime(ctx)
	if late {
		w.stop()
	}
	failure := client.AsError(err)
	switch {
	case failure.Transient:
		// A request that the deadline itself cut short is news only when there is no other.
		nothingElseKnown := w.lastFailure == "" && w.lastSeen == nil
		if !late || nothingElseKnown {
			w.lastFailure = "\n\nThe last request failed: " + failure.Reason
		}
		return seen, err
	case err != nil:
		return seen, backoff.Permanent(err)
	case seen.Good:
		return seen, nil
	case seen.Final:
		return seen, backoff.Permanent(fmt.Errorf("the result is not good, and waiting will not change it. Last seen: %s", seen.Summary))
	}
	w.lastSeen = &seen
	w.lastFailure = ""
	return seen, errors.New(seen.Summary)
}

func (w *wait) timeoutError(ctx context.Context) error {
	lastSeen := "no answer from the server"
	if w.lastSeen != nil {
		lastSeen = explained(ctx, *w.lastSeen)
	}
	remedy := "Fix that, or raise timeout."
	if w.limit() <= w.interval {
		remedy = fmt.Sprintf("The next result can be %s away, and neither an edit nor a request brings that forward. "+
			"Raise timeout above it, or leave timeout out.", w.interval)
	}
	return fmt.Errorf("no good result came before the wait ended (timeout %s). Last seen: %s%s\n\n%s",
		w.limit(), lastSeen, w.lastFailure, remedy)
}

func explained(ctx context.Context, seen catalog.Observation) string {
	if seen.Good || seen.Explain == nil {
		return seen.Summary
	}
	return seen.Summary + seen.Explain(ctx)
}
