package provider

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/cenkalti/backoff/v5"
	"github.com/hashicorp/terraform-plugin-framework/diag"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/families"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/client"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/remote"
)

// deleteWhenFree deletes an object, and waits out a grant that is all that keeps it in use.
func (r *lifecycle) deleteWhenFree(ctx context.Context, base family.Record) error {
	f := r.family
	var inUse error
	looked := false
	_, err := backoff.Retry(ctx, func() (outcome, error) {
		result, err := r.writeUnlessEdited(ctx, write{operation: f.Delete, base: base})
		if f.InUse == nil || client.AsError(err).Code != f.InUse.Code {
			return result, backoff.Permanent(err)
		}
		if !f.InUse.Passes {
			return result, backoff.Permanent(fmt.Errorf(
				"%w\n\nServiceRadar keeps records that refer to it, such as catalog entries or past runs, and its API cannot remove them. %s", err, r.removedBlock(base)))
		}
		if !looked {
			looked = true
			list := func(other *family.Family) ([]family.Record, error) {
				rows, err := r.store.List(ctx, other, nil)
				if failure := client.AsError(err); failure.Reason != "" && failure.Status != http.StatusForbidden {
					looked = false // this listing may work next time
				}
				return rows, err
			}
			if referrers := r.referrers(base.Text(family.ID), list); len(referrers) > 0 {
				return result, backoff.Permanent(fmt.Errorf("%w\n\n%s", err, r.inUseBy(referrers)))
			}
		}
		inUse = err
		return result, err
	}, r.pauses(4), untilDeadline)
	if err != nil && inUse != nil && ctx.Err() != nil && !errors.Is(err, remote.ErrAbsent) {
		return fmt.Errorf("%w\n\nIt was still in use when the wait ended, and nothing that this credential can list refers to it. A grant lasts up to 300 s "+
			"after the last use: destroy again later, or raise timeouts.delete. Anything else that uses it has to be removed in ServiceRadar. %s", inUse, r.removedBlock(base))
	}
	return err
}

func (r *lifecycle) removedBlock(values family.Record) string {
	return fmt.Sprintf("To stop managing it and leave it on the server, put this in place of its resource block, with that block's label:\n\n"+
		"  removed {\n    from = %s.%s\n    lifecycle {\n      destroy = false\n    }\n  }", r.family.TypeName(), r.family.Label(values))
}

// referrers names the objects that refer to one. It is a best effort: what cannot be listed is not named.
func (r *lifecycle) referrers(id string, list func(*family.Family) ([]family.Record, error)) []string {
	var found []string
	for _, other := range families.All {
		references := slices.DeleteFunc(slices.Clone(other.Attributes), func(a family.Attribute) bool { return a.References != r.family.Name })
		if len(references) == 0 {
			continue
		}
		rows, err := list(other)
		if capped, ok := errors.AsType[*remote.CapError](err); ok {
			rows = capped.Seen
		}
		for _, row := range rows {
			var through []string
			for i := range references {
				if row.Text(references[i].Name) == id {
					through = append(through, references[i].Name)
				}
			}
			if len(through) > 0 {
				found = append(found, fmt.Sprintf("%s %q (%s), by %s", other.Noun, other.Title(row), row.Text(family.ID), listed(through)))
			}
		}
	}
	return found
}

func (r *lifecycle) inUseBy(referrers []string) string {
	return fmt.Sprintf("These refer to it:\n\n  %s\n\nKeep the old %[2]s, add the new one as a second resource, point them at it, and apply. Then drop the old %[2]s.",
		strings.Join(referrers, "\n  "), r.family.Noun)
}

// plannedReferrers is referrers from listings that a whole plan shares.
func (r *lifecycle) plannedReferrers(ctx context.Context, id string) []string {
	return r.referrers(id, func(other *family.Family) ([]family.Record, error) {
		return remote.Cached(r.store, "referrers in "+other.Name, func() ([]family.Record, error) { return r.store.List(ctx, other, nil) })
	})
}

// refuseWhileInUse is for a replacement that keeps its name, which create_before_destroy cannot help.
func (r *lifecycle) refuseWhileInUse(ctx context.Context, replacing *doomed, diags *diag.Diagnostics) {
	if referrers := r.plannedReferrers(ctx, replacing.ID); len(referrers) > 0 {
		diags.AddError("Cannot replace "+replacing.Subject+", which is in use",
			"ServiceRadar refuses to delete it while anything refers to it, and a second one cannot have its name. Nothing was changed. "+
				r.inUseBy(referrers)+" If they are to be replaced as well, destroy them first.")
	}
}

// warnOfReferrers does not refuse: with create_before_destroy and a new name, the replacement works.
func (r *lifecycle) warnOfReferrers(ctx context.Context, replacing *doomed, diags *diag.Diagnostics) {
	if referrers := r.plannedReferrers(ctx, replacing.ID); len(referrers) > 0 {
		diags.AddWarning("This plan replaces "+replacing.Subject+", which is in use",
			"ServiceRadar refuses to delete it while anything refers to it, so the apply fails unless they are pointed elsewhere first. "+r.inUseBy(referrers))
	}
}
