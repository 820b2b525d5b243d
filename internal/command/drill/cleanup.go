package drill

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/cenkalti/backoff/v5"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/families"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/catalog"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/remote"
)

const (
	// recoversWithin allows for two ticks of the server.
	recoversWithin = 130 * time.Second
	// cleanupLimit ends a clean-up on a server that has stopped answering.
	cleanupLimit = 5 * time.Minute
)

// cleanUp removes a drill's check and rule, and leaves no alert of it open. It recovers first, since only that sends an
// all-clear, and waits that long for it. It goes on after Ctrl-C, and past a step that fails.
func (r *run) cleanUp(ctx context.Context, own string, wait time.Duration) error {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), cleanupLimit)
	defer cancel()
	open, err := r.openAlerts(ctx, own)
	if err == nil && len(open) > 0 && wait > 0 && mend(ctx, r.store, own) == nil {
		r.OnProgress("Waiting for the drill's alert to resolve, so that its all-clear is sent.")
		// Whatever ends the wait, the last resort follows.
		_, _ = poll(ctx, wait, func(ctx context.Context) (bool, error) {
			open, err := r.openAlerts(ctx, own)
			return len(open) == 0, err
		})
	}
	err = errors.Join(
		r.remove(ctx, families.DeclarativeCheck, own),
		r.remove(ctx, families.AlertRule, own),
		r.resolveOpenAlerts(ctx, own),
	)
	if err != nil {
		return fmt.Errorf("the drill %s could not be cleared. Run the drill again, or remove its check, rule and alert in the UI: %w", own, err)
	}
	return nil
}

// openAlerts also finds those that a rule for every check has raised on the drill's.
func (r *run) openAlerts(ctx context.Context, own string) ([]catalog.OpenAlert, error) {
	all, err := catalog.OpenAlerts(ctx, r.store)
	return slices.DeleteFunc(all, func(alert catalog.OpenAlert) bool {
		return !strings.Contains(alert.Title, own) && alert.Alert.Origin().Slug != own
	}), err
}

// remove looks before each attempt, so that it also finds an object whose create lost its answer.
func (r *run) remove(ctx context.Context, f *family.Family, own string) error {
	_, err := backoff.Retry(ctx, func() (none struct{}, _ error) {
		object, err := r.find(ctx, f, own)
		if err == nil {
			_, err = r.store.Write(ctx, f, f.Delete, family.Call{ID: f.KeyOf(object)})
		}
		if errors.Is(err, remote.ErrAbsent) {
			return none, nil
		}
		return none, err
	}, backoff.WithMaxTries(3))
	return err
}

func (r *run) find(ctx context.Context, f *family.Family, own string) (family.Record, error) {
	if f.Key != family.ID {
		return r.store.Get(ctx, f, family.Record{f.Key: types.StringValue(own)})
	}
	rows, err := r.store.List(ctx, f, family.Record{family.Name: types.StringValue(own)})
	if err != nil || len(rows) == 0 {
		return nil, cmp.Or(err, remote.ErrAbsent)
	}
	return rows[0], nil
}

func (r *run) resolveOpenAlerts(ctx context.Context, own string) error {
	open, err := r.openAlerts(ctx, own)
	for _, alert := range open {
		if failure := catalog.ResolveAlert(ctx, r.store, alert.ID, "A fire drill raised this alert."); failure != nil {
			err = errors.Join(err, failure)
			continue
		}
		r.note("The drill resolved its alert itself. That probably sends no all-clear, so close the incident wherever it was paged.")
	}
	return err
}
