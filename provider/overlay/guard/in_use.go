package guard

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"

	"github.com/cenkalti/backoff/v5"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/client"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/remote"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/lifecycle"
)

// InUse serves a family whose objects cannot be deleted while something refers to them.
type InUse struct {
	lifecycle.Base
	// Families are searched for objects that refer to the one being deleted.
	Families []*family.Family
}

// Review looks at the replacement of an object that is in use. One that an argument forces gets only a warning, since
// it works with create_before_destroy and a new name. A -replace that keeps the name is refused.
func (u *InUse) Review(ctx context.Context, c *lifecycle.Change) {
	r := c.Replacement
	if r == nil {
		return
	}
	sureToFail := !r.Forced && c.Subject(r.Prior) == c.Subject(c.Planned)
	if !r.Preview && !sureToFail {
		return
	}
	referrers := findReferrers(ctx, c, u.Families, r.Prior, c.Store.ListShared)
	if len(referrers) == 0 {
		return
	}
	if r.Preview {
		c.Diags.AddWarning("This plan replaces "+c.Subject(r.Prior)+", which is in use",
			"ServiceRadar refuses to delete it while anything refers to it, "+
				"so the apply fails unless they are pointed elsewhere first. "+usedBy(c, referrers))
		return
	}
	c.Diags.AddError("Cannot replace "+c.Subject(r.Prior)+", which is in use",
		"ServiceRadar refuses to delete it while anything refers to it, and a second one cannot have its name. Nothing was changed. "+
			usedBy(c, referrers)+" If they are to be replaced as well, destroy them first.")
}

// Remove deletes an object, and waits out a grant that is all that keeps it in use.
func (u *InUse) Remove(ctx context.Context, c *lifecycle.Change) error {
	pending := &pendingDelete{families: u.Families}
	attempt := func() (struct{}, error) { return struct{}{}, pending.attempt(ctx, c) }
	_, err := backoff.Retry(ctx, attempt, c.Store.Pauses(4)...)
	if err == nil || errors.Is(err, remote.ErrAbsent) {
		return err
	}
	if pending.inUseErr != nil && ctx.Err() != nil {
		return fmt.Errorf("%w\n\nIt was still in use when the wait ended, and nothing that this credential can list refers to it. "+
			"A grant lasts up to 300 s after the last use: destroy again later, or raise timeouts.delete. "+
			"Anything else that uses it has to be removed in ServiceRadar. %s", pending.inUseErr, removedBlock(c))
	}
	return err
}

// pendingDelete is what one attempt at a delete passes on to the next.
type pendingDelete struct {
	families []*family.Family
	searched bool  // the search for referrers need not be repeated
	inUseErr error // the latest refusal that waiting may cure
}

// attempt sends the delete once. Its error is for backoff.Retry.
func (p *pendingDelete) attempt(ctx context.Context, c *lifecycle.Change) error {
	trait := c.Family.InUse
	err := Delete{}.Remove(ctx, c)
	refusal := client.AsError(err)
	switch {
	case trait.InternalError && refusal.Native && refusal.Status == http.StatusInternalServerError:
		return backoff.Permanent(explainInternalError(ctx, c, err))
	case refusal.Code != trait.Code:
		return backoff.Permanent(err)
	case !trait.Passes:
		return backoff.Permanent(fmt.Errorf(
			"%w\n\nServiceRadar keeps records that refer to it, such as catalog entries or past runs, and its API cannot remove them. %s",
			err, removedBlock(c)))
	}
	if !p.searched {
		if referrers := p.search(ctx, c); len(referrers) > 0 {
			return backoff.Permanent(fmt.Errorf("%w\n\n%s", err, usedBy(c, referrers)))
		}
	}
	p.inUseErr = err
	return err
}

// search names the objects that refer to the one being deleted. It leaves searched unset if a listing may work next time.
func (p *pendingDelete) search(ctx context.Context, c *lifecycle.Change) []string {
	p.searched = true
	return findReferrers(ctx, c, p.families, c.State, func(ctx context.Context, other *family.Family) ([]family.Record, error) {
		rows, err := c.Store.ListWhole(ctx, other)
		failure := client.AsError(err)
		lasting := failure.Status == http.StatusForbidden || (other.MayBeMissing && failure.NotFound())
		if failure.Reason != "" && !lasting {
			p.searched = false
		}
		return rows, err
	})
}

// explainInternalError takes a 500 for the database's refusal to delete an object that is still there afterwards.
func explainInternalError(ctx context.Context, c *lifecycle.Change, err error) error {
	_, readErr := c.Store.Get(ctx, c.Family, c.State)
	if errors.Is(readErr, remote.ErrAbsent) {
		return readErr
	}
	if readErr != nil {
		return err
	}
	return fmt.Errorf("%s\n\nIt still exists. "+
		"ServiceRadar answers so when past runs or bindings refer to a %s, and its API cannot remove them. %s",
		client.AsError(err).Reason, c.Family.Noun, removedBlock(c))
}

func usedBy(c *lifecycle.Change, referrers []string) string {
	return fmt.Sprintf("These refer to it:\n\n  %s\n\n"+
		"Keep the old %[2]s, add the new one as a second resource, point them at it, and apply. Then drop the old %[2]s.",
		strings.Join(referrers, "\n  "), c.Family.Noun)
}

func removedBlock(c *lifecycle.Change) string {
	return fmt.Sprintf("To stop managing it and leave it on the server, put this in place of its resource block, "+
		"with that block's label:\n\n"+
		"  removed {\n    from = %s.%s\n    lifecycle {\n      destroy = false\n    }\n  }", c.Family.TypeName(), c.Family.Label(c.State))
}
