package provider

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
)

// maxConflicts bounds how often a write goes on with a newer tag.
const maxConflicts = 8

// write is a change to an existing object.
type write struct {
	operation *family.Operation
	call      family.Call
	base      family.Record // the object as the reviewed plan saw it
	target    family.Record // what the write changes
	unwatched []string      // attributes that others may change without stopping it
	// oursAlone says that finding the target in place counts only if an attempt of ours may have landed.
	// The object is read first, so that what was in place before that attempt is not taken for its result.
	oursAlone bool
}

type outcome struct {
	object        family.Record
	mayHaveLanded bool // set with an error too
}

// editedError says that someone changed an object after the plan.
type editedError struct {
	names   []string
	rotated bool
}

func (e *editedError) Error() string {
	return "it was edited in " + listed(e.names)
}

// writeUnlessEdited sends a write on condition that nobody has edited the object since base. The server's own
// writes move the tag too, so a conflict is followed by a read that tells the two apart. A family without tags gets
// that read before every attempt. It returns remote.ErrAbsent when the object is gone.
func (r *lifecycle) writeUnlessEdited(ctx context.Context, w write) (outcome, error) {
	f := r.family
	w.call.ID, w.call.IfMatch = w.base.Text(family.ID), w.base.Text(family.ETag)
	var result outcome
	var last, lost, final error
	conflicts, failures := 0, 0
	firstPause := 1.0
	if f.Versioned {
		firstPause = 0.125 // the client retries failures, so only conflicts wait here
	}
	_, err := backoff.Retry(ctx, func() (none struct{}, _ error) {
		if last != nil || w.call.IfMatch == "" || w.oursAlone {
			current, landed, err := r.recheck(ctx, w, result.mayHaveLanded)
			if landed {
				result.object = current
				return none, nil
			}
			if client.AsError(err).Reason != "" && result.mayHaveLanded {
				return none, backoff.Permanent(errors.Join(lost, err))
			}
			if err != nil || final != nil {
				return none, backoff.Permanent(errors.Join(err, final))
			}
			w.call.IfMatch = current.Text(family.ETag)
		}
		written, err := r.store.Write(ctx, f, w.operation, w.call)
		refusal := client.AsError(err)
		result.object, result.mayHaveLanded, last = written.Object, result.mayHaveLanded || refusal.MayHaveLanded, err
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
		case !f.Versioned && (refusal.MayHaveLanded || refusal.Transient):
			if failures++; r.exhausted(failures, refusal) {
				final = err
			}
		default:
			return none, backoff.Permanent(r.store.ConfirmAbsence(ctx, f, w.base, err))
		}
		return none, afterPause(err)
	}, r.pauses(firstPause), untilDeadline)
	if last != nil && err != nil && errors.Is(err, ctx.Err()) && client.AsError(err).Reason == "" {
		err = errors.Join(last, fmt.Errorf("The wait for another attempt ended: %w.", err))
	}
	return result, err
}

// recheck reads the object, and fails on a person's edit unless the write has landed already.
func (r *lifecycle) recheck(ctx context.Context, w write, mayHaveLanded bool) (current family.Record, landed bool, err error) {
	if current, err = r.store.Get(ctx, r.family, w.base); err != nil {
		return nil, false, err
	}
	watched := slices.DeleteFunc(r.watched(w.base), func(name string) bool { return slices.Contains(w.unwatched, name) })
	if len(w.target) > 0 && (mayHaveLanded || !w.oursAlone) {
		// Material that rides on the write shows only as a marker that has moved.
		var expected []string
		if len(w.call.Material) > 0 {
			expected = []string{r.family.Material.Marker}
		}
		compared := union(expected, slices.Collect(maps.Keys(w.target)))
		// An edit that came after our write does not fail it, just as when the answer arrives.
		if !mayHaveLanded {
			compared = union(compared, watched)
		}
		missing, err := r.differing(ctx, overlaid(w.base, w.target), current, compared)
		if err != nil {
			return nil, false, err
		}
		if slices.Equal(missing, expected) {
			return current, true, nil
		}
	}
	edited, err := r.differing(ctx, w.base, current, watched)
	if err == nil && len(edited) > 0 {
		err = &editedError{edited, r.family.Material != nil && slices.Contains(edited, r.family.Material.Marker)}
	}
	return current, false, err
}

// watched names what only a person changes: the arguments that can be updated, and the material's marker.
func (r *lifecycle) watched(base family.Record) []string {
	names := slices.DeleteFunc(r.family.Writable(), func(name string) bool {
		a := r.family.Attribute(name)
		return a.Replaces || leftAlone(a, base)
	})
	if m := r.family.Material; m != nil {
		names = append(names, m.Marker)
	}
	return names
}

// agrees reports whether state may take an object's tag. A tag vouches for the values beside it: one that is newer
// than they are would let the next write overwrite an edit that no plan has shown.
func (r *lifecycle) agrees(ctx context.Context, state, object family.Record) bool {
	different, err := r.differing(ctx, state, object, r.watched(state))
	return err == nil && len(different) == 0
}

// advanced is base after a write that set target and was answered with object.
func (r *lifecycle) advanced(ctx context.Context, base, target, object family.Record) family.Record {
	next := overlaid(base, target)
	next[family.UpdatedAt] = object[family.UpdatedAt]
	if r.agrees(ctx, next, object) {
		next[family.ETag] = object[family.ETag]
	}
	return next
}

func overlaid(base, changes family.Record) family.Record {
	result := maps.Clone(base)
	maps.Copy(result, changes)
	return result
}

func union(x, y []string) []string {
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(x, y))))
}
