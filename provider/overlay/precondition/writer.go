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

// IfMatch is for a family whose writes take a version.
func IfMatch() *Writer { return &Writer{ifMatch: true} }

// ReadFirst is for a family whose writes take none.
func ReadFirst() *Writer { return &Writer{} }

// Write implements lifecycle.Writer. The server's own writes move the tag too, so a conflict is followed by a read
// that tells those from a person's.
func (p *Writer) Write(ctx context.Context, c *lifecycle.Change, w lifecycle.Write) (lifecycle.Outcome, error) {
	w.Call.ID, w.Call.IfMatch = c.Family.KeyOf(c.State), c.State.Text(family.ETag)
	var result lifecycle.Outcome
	var last, lost, final error
	conflicts, failures := 0, 0
	firstPause := 1.0
	if p.ifMatch {
		firstPause = 0.125 // the client retries failures, so only conflicts wait here
	}
	_, err := backoff.Retry(ctx, func() (none struct{}, _ error) {
		// A wait for the rate limit between the read and the write would give a person's edit time to slip in.
		ctx, release, err := c.Store.Reserve(ctx, w.Operation, 2)
		if err != nil {
			return none, backoff.Permanent(errors.Join(lost, err))
		}
		defer release()
		// An exclusive write reads first, so that what was in place before it is not taken for its result.
		if last != nil || w.Call.IfMatch == "" || w.MustBeOurs {
			current, landed, err := recheck(ctx, c, w, result.MayHaveLanded)
			// What was read a moment ago and is gone after an attempt of ours has been deleted, not hidden.
			if landed || !p.ifMatch && result.MayHaveLanded && w.Operation == c.Family.Delete && errors.Is(err, remote.ErrAbsent) {
				result.Object = current
				return none, nil
			}
			if client.AsError(err).Reason != "" && result.MayHaveLanded {
				return none, backoff.Permanent(errors.Join(lost, err))
			}
			if err != nil || final != nil {
				return none, backoff.Permanent(errors.Join(err, final))
			}
			w.Call.IfMatch = current.Text(family.ETag)
		}
		written, err := c.Store.Write(ctx, c.Family, w.Operation, w.Call)
		refusal := client.AsError(err)
		result.Object, result.MayHaveLanded, last = written.Object, result.MayHaveLanded || refusal.MayHaveLanded, err
		if refusal.MayHaveLanded {
			lost = err
		}
		switch {
		case err == nil:
		case refusal.Code == "conflict" || refusal.Code == "invalid_precondition" || strings.HasSuffix(refusal.Code, "_must_be_disabled"):
			if conflicts++; conflicts == maxConflicts {
				final = fmt.Errorf("%w\n\nThe server refused %d versions in a row, though nothing that Terraform manages had changed. "+
					"Apply again; if that fails too, check whether a proxy rewrites If-Match", err, maxConflicts)
			}
		case !p.ifMatch && (refusal.MayHaveLanded || refusal.Transient):
			if failures++; c.Store.Exhausted(failures, refusal) {
				final = err
			}
		default:
			return none, backoff.Permanent(c.Store.ConfirmAbsence(ctx, c.Family, c.State, err))
		}
		return none, remote.AfterPause(err)
	}, c.Store.Pauses(firstPause)...)
	if last != nil && err != nil && errors.Is(err, ctx.Err()) && client.AsError(err).Reason == "" {
		err = errors.Join(last, fmt.Errorf("The wait for another attempt ended: %w.", err))
	}
	return result, err
}

// recheck reads the object, and fails on a person's edit unless the write has landed already.
func recheck(ctx context.Context, c *lifecycle.Change, w lifecycle.Write, mayHaveLanded bool) (current family.Record, landed bool, err error) {
	if current, err = c.Store.Get(ctx, c.Family, c.State); err != nil {
		return nil, false, err
	}
	comparison := c.Compare(ctx, c.State, current)
	watched := slices.DeleteFunc(c.Watched(c.State), func(name string) bool { return slices.Contains(w.Unwatched, name) })
	edited := comparison.Drifted(c.State, current, watched)
	if len(w.Target) > 0 && (mayHaveLanded || !w.MustBeOurs) {
		inPlace := len(comparison.Unmet(records.Merged(c.State, w.Target), current, slices.Collect(maps.Keys(w.Target)))) == 0 &&
			len(comparison.Drifted(c.State, current, w.Moves)) == len(w.Moves)
		// An edit that came after our own write does not fail it, just as when the answer arrives.
		othersEdited := slices.ContainsFunc(edited, func(name string) bool { return !w.Target.Has(name) && !slices.Contains(w.Moves, name) })
		if inPlace && (mayHaveLanded || !othersEdited) {
			return current, true, nil
		}
	}
	if len(edited) > 0 {
		return current, false, &EditedError{edited}
	}
	return current, false, nil
}

// Unedited reads the object, for a hook that writes something else first. It fails where Write would.
func Unedited(ctx context.Context, c *lifecycle.Change, w lifecycle.Write) (family.Record, error) {
	current, _, err := recheck(ctx, c, w, false)
	return current, err
}
