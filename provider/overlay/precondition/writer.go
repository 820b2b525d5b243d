// Package precondition keeps a write from overwriting a person's edit. Families with ETags send If-Match; the others
// read the object before every attempt.
package precondition

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/cenkalti/backoff/v5"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/client"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/records"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/remote"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/lifecycle"
)

// maxConflicts bounds how often a write goes on with a newer tag.
const maxConflicts = 8

// Writer is a lifecycle.Writer, and the overlay that looks after the etag attribute.
type Writer struct {
	lifecycle.Base
	ifMatch bool
}

// IfMatch returns the Writer for a family whose writes take a version.
func IfMatch() *Writer { return &Writer{ifMatch: true} }

// ReadFirst returns the Writer for a family whose writes take no version.
func ReadFirst() *Writer { return &Writer{} }

// Write implements lifecycle.Writer. The server's own writes move the tag too, so a conflict is followed by a read
// that tells those from a person's.
func (p *Writer) Write(ctx context.Context, c *lifecycle.Change, w lifecycle.Write) (lifecycle.Outcome, error) {
	w.Call.ID = c.Family.KeyOf(c.State)
	w.Call.IfMatch = c.State.Text(family.ETag)
	firstPause := 1.0
	if p.ifMatch {
		firstPause = 0.125 // the client retries failures, so only conflicts wait here
	}

	pending := &pendingWrite{write: w, ifMatch: p.ifMatch}
	attempt := func() (struct{}, error) { return struct{}{}, pending.attempt(ctx, c) }
	_, err := backoff.Retry(ctx, attempt, c.Store.Pauses(firstPause)...)

	endedWhileWaiting := err != nil && errors.Is(err, ctx.Err()) && client.AsError(err).Reason == ""
	if endedWhileWaiting && pending.lastErr != nil {
		err = errors.Join(pending.lastErr, fmt.Errorf("The wait for another attempt ended: %w.", err))
	}
	return pending.outcome, err
}

// pendingWrite is what one attempt at a write passes on to the next.
type pendingWrite struct {
	write   lifecycle.Write
	ifMatch bool
	outcome lifecycle.Outcome

	lastErr  error // of the latest request
	lostErr  error // of the latest request that may have landed
	finalErr error // set once no retry is left: the next attempt only looks whether the write has landed

	conflicts int
	failures  int
}

// attempt reads the object if that is needed, and then sends the write. Its error is for backoff.Retry.
func (p *pendingWrite) attempt(ctx context.Context, c *lifecycle.Change) error {
	// Reserve both requests: a wait for the rate limit between the read and the write would give a person's edit time to slip in.
	ctx, release, err := c.Store.Reserve(ctx, p.write.Operation, 2)
	if err != nil {
		return backoff.Permanent(errors.Join(p.lostErr, err))
	}
	defer release()

	// MustBeOurs needs the read so that what was in place before the write is not taken for its result.
	if p.lastErr != nil || p.write.Call.IfMatch == "" || p.write.MustBeOurs {
		landed, err := p.read(ctx, c)
		if landed || err != nil {
			return backoff.Permanent(err)
		}
	}
	return p.send(ctx, c)
}

// read reports whether the write has landed already, and fails if it must not be sent. Otherwise it takes the current tag.
func (p *pendingWrite) read(ctx context.Context, c *lifecycle.Change) (landed bool, err error) {
	mayHaveLanded := p.outcome.MayHaveLanded
	current, landed, err := recheck(ctx, c, p.write, mayHaveLanded)
	// Without If-Match the object was read a moment ago. If it is gone after a delete of ours, it is deleted, not hidden.
	deleted := !p.ifMatch && mayHaveLanded && p.write.Operation == c.Family.Delete && errors.Is(err, remote.ErrAbsent)
	requestFailed := client.AsError(err).Reason != ""
	switch {
	case landed || deleted:
		p.outcome.Object = current
		return true, nil
	case requestFailed && mayHaveLanded:
		return false, errors.Join(p.lostErr, err)
	case err != nil || p.finalErr != nil:
		return false, errors.Join(err, p.finalErr)
	}
	p.write.Call.IfMatch = current.Text(family.ETag)
	return false, nil
}

// send makes one request, and decides whether a failure deserves another attempt.
func (p *pendingWrite) send(ctx context.Context, c *lifecycle.Change) error {
	written, err := c.Store.Write(ctx, c.Family, p.write.Operation, p.write.Call)
	p.outcome.Object = written.Object
	p.lastErr = err
	if err == nil {
		return nil
	}
	refusal := client.AsError(err)
	if refusal.MayHaveLanded {
		p.outcome.MayHaveLanded = true
		p.lostErr = err
	}

	switch {
	case isConflict(refusal):
		p.conflicts++
		if p.conflicts == maxConflicts {
			p.finalErr = fmt.Errorf("%w\n\nThe server refused %d versions in a row, though nothing that Terraform manages had changed. "+
				"Apply again; if that fails too, check whether a proxy rewrites If-Match", err, maxConflicts)
		}
	case !p.ifMatch && (refusal.MayHaveLanded || refusal.Transient):
		p.failures++
		if c.Store.Exhausted(p.failures, refusal) {
			p.finalErr = err
		}
	default:
		return backoff.Permanent(c.Store.ConfirmAbsence(ctx, c.Family, c.State, err))
	}
	return remote.AfterPause(err)
}

// isConflict reports whether a refusal can mean that the object is no longer as state has it.
func isConflict(refusal *client.Error) bool {
	return refusal.Code == "conflict" || refusal.Code == "invalid_precondition" || strings.HasSuffix(refusal.Code, "_must_be_disabled")
}

// recheck reads the object, and fails on a person's edit unless the write has landed already.
func recheck(
	ctx context.Context, c *lifecycle.Change, w lifecycle.Write, mayHaveLanded bool,
) (current family.Record, landed bool, err error) {
	current, err = c.Store.Get(ctx, c.Family, c.State)
	if err != nil {
		return nil, false, err
	}
	comparison := c.Compare(ctx, c.State, current)
	watched := slices.DeleteFunc(c.Watched(c.State), func(name string) bool { return slices.Contains(w.Unwatched, name) })
	edited := comparison.Drifted(c.State, current, watched)

	if len(w.Target) > 0 && (mayHaveLanded || !w.MustBeOurs) {
		inPlace := isInPlace(comparison, w, c.State, current)
		othersEdited := slices.ContainsFunc(edited, func(name string) bool {
			return !w.Target.Has(name) && !slices.Contains(w.Moves, name)
		})
		// An edit that came after our own write does not fail it, just as when the answer arrives.
		if inPlace && (mayHaveLanded || !othersEdited) {
			return current, true, nil
		}
	}
	if len(edited) > 0 {
		return current, false, &EditedError{Attributes: edited}
	}
	return current, false, nil
}

// isInPlace reports whether an object has every value that a write sets, and every marker that it moves has moved.
func isInPlace(comparison lifecycle.Comparison, w lifecycle.Write, state, current family.Record) bool {
	unmet := comparison.Unmet(records.Merged(state, w.Target), current, slices.Collect(maps.Keys(w.Target)))
	moved := comparison.Drifted(state, current, w.Moves)
	return len(unmet) == 0 && len(moved) == len(w.Moves)
}

// Unedited reads the object, for a hook that writes something else first. It fails where Write would.
func Unedited(ctx context.Context, c *lifecycle.Change, w lifecycle.Write) (family.Record, error) {
	current, _, err := recheck(ctx, c, w, false)
	return current, err
}
