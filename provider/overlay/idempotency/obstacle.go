package idempotency

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"slices"
	"time"

	"github.com/cenkalti/backoff/v5"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/client"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/remote"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/lifecycle"
)

// holderPatience, in first pauses, is how long a create waits for its own apply to delete the object in its way. Terraform
// runs the two at once when an address changes without a moved block.
const holderPatience = 12

// maxClashes bounds how often a create is sent again after its holder has gone.
const maxClashes = 3

// holderError says why an object that is in a create's way was not taken for its result.
type holderError struct {
	holder family.Record
	why    string
	// mayBeOurs says that an attempt at this create may have made the holder, which someone has edited since.
	mayBeOurs bool
}

func (e *holderError) Error() string { return e.why }

// databaseRefused recognises the answers that the server gives, among other causes, when its database refuses a taken
// name or a reference to nothing. They name neither.
func databaseRefused(refusal *client.Error) bool {
	return refusal.Code == client.CodeIdempotencyUnavailable || refusal.Native && refusal.Status == http.StatusInternalServerError
}

func saysTaken(f *family.Family, refusal *client.Error) bool {
	return refusal.Says(cmp.Or(f.Taken, "has already been taken"))
}

// holdersOf returns the other objects that share a unique key with the given values.
func holdersOf(ctx context.Context, c *lifecycle.Change, values family.Record) ([]family.Record, error) {
	holders, err := c.Store.Holders(ctx, c.Family, c.Compare(ctx, values).NormalizeConfig(values))
	return slices.DeleteFunc(holders, values.SameObject), err
}

// danglingReference is an argument that names an object which does not exist.
type danglingReference struct {
	at     path.Path
	target *family.Family
	id     string
}

func (s *Base) findDangling(ctx context.Context, c *lifecycle.Change, values family.Record) (found *danglingReference) {
	for name, value := range c.Family.Sendable(values, c.Family.Writable()) {
		c.Family.Attribute(name).View(value).Walk(func(v family.View) {
			i := slices.IndexFunc(s.Families, func(f *family.Family) bool { return f.Name == v.Attribute().References })
			id, isText := v.Stored().(types.String)
			if i < 0 || !isText || id.IsUnknown() || found != nil {
				return
			}
			if _, err := c.Store.Get(ctx, s.Families[i], family.Record{s.Families[i].Key: id}); errors.Is(err, remote.ErrAbsent) {
				found = &danglingReference{v.ExactPath(), s.Families[i], id.ValueString()}
			}
		})
	}
	return found
}

// createWhenFree repeats a create that another object was in the way of, if that object goes within a few seconds.
func (s *Base) createWhenFree(ctx context.Context, c *lifecycle.Change, attempt func() (family.Record, error)) (family.Record, error) {
	for clashes := 1; ; clashes++ {
		removedBefore := s.removed.Load()
		object, err := attempt()
		if object != nil || clashes == maxClashes {
			return object, err
		}
		// Where the server would take a second object, only a certain refusal allows another attempt.
		held, isHeld := errors.AsType[*holderError](err)
		refusal := client.AsError(err)
		clashed := isHeld && !held.mayBeOurs || saysTaken(c.Family, refusal) && (!refusal.MayHaveLanded || !c.Family.LooselyUnique)
		if !clashed || !s.awaitRelease(ctx, c, removedBefore) {
			return nil, err
		}
	}
}

var errStillHeld = errors.New("the key is still held")

// awaitRelease reports whether an object that held one of a create's keys has gone. It waits past holderPatience only
// for a delete that this run has begun.
func (s *Base) awaitRelease(ctx context.Context, c *lifecycle.Change, removedBefore int64) bool {
	deadline := time.Now().Add(holderPatience * c.Store.Client.Settings.FirstPause)
	_, err := backoff.Retry(ctx, func() (none struct{}, _ error) {
		holders, err := holdersOf(ctx, c, c.Planned)
		switch {
		case err != nil || len(holders) == 0:
			return none, backoff.Permanent(err)
		case slices.ContainsFunc(holders, s.isBeingRemoved):
		case time.Now().Before(deadline):
		// Where a key is unique only at times, some holders stay for good, and the one that mattered may have gone.
		case c.Family.LooselyUnique && s.removed.Load() > removedBefore:
			return none, nil
		default:
			return none, backoff.Permanent(errStillHeld)
		}
		return none, errStillHeld
	}, c.Store.Pauses(1)...)
	return err == nil
}
