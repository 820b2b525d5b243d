package acceptance

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/cenkalti/backoff/v5"
	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/families"
	"github.com/serviceradar/terraform-provider-serviceradar/gen/views"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/catalog"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/client"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/remote"
)

// run is one use of a server. All that it creates carries its prefix, and it deletes nothing else.
type run struct {
	prefix string
	store  *remote.Store
}

// newRun sweeps when the test ends, however it ends.
func newRun(t *testing.T) *run {
	t.Helper()
	settings, err := client.Resolve(client.Arguments{}, "test")
	if err != nil {
		t.Fatal(err)
	}
	r := &run{prefix: "tfacc-" + strings.ToLower(rand.Text()[:10]), store: catalog.Configure(remote.New(client.New(settings), false))}
	t.Logf("objects on %s are named %s-*", settings.Endpoint, r.prefix)
	t.Cleanup(func() {
		ctx, cancel := context.WithTimeout(context.Background(), 10*time.Minute)
		defer cancel()
		if err := r.sweep(ctx); err != nil {
			t.Errorf("delete what is left of %s-* by hand: %v", r.prefix, err)
		}
	})
	return r
}

// obstacle says why the server or the credential rules a family out; "" when nothing does.
func (r *run) obstacle(ctx context.Context, f *family.Family) (string, error) {
	if err := r.store.Reaches(f); err != nil {
		return err.Error(), nil //nolint:nilerr // a reason to skip, not a failure
	}
	_, err := r.store.List(ctx, f, nil)
	_, crowded := errors.AsType[*remote.CapError](err)
	refusal := client.AsError(err)
	// A full list could hide a leftover from the sweep.
	if crowded || refusal.Status == http.StatusForbidden || f.MayBeMissing && (refusal.NotFound() || refusal.Status == http.StatusUnauthorized) {
		return err.Error(), nil
	}
	return "", err
}

// markAttribute holds the prefix in a plugin assignment, which has no name.
const markAttribute = "resources_override"

func (r *run) mark() string { return family.Document(map[string]string{"acceptance_run": r.prefix}) }

// leftovers returns the objects of this run that are in force on the server.
func (r *run) leftovers(ctx context.Context, f *family.Family) ([]family.Record, error) {
	rows, err := r.store.List(ctx, f, nil)
	if capped, ok := errors.AsType[*remote.CapError](err); ok {
		rows, err = capped.Seen, nil
	}
	return slices.DeleteFunc(rows, func(row family.Record) bool {
		switch f {
		case families.User:
			return !r.named(row.Text("email")) || !row.Bool(f.Switch)
		case families.AuthorizationSettings:
			return !slices.ContainsFunc(mappingsIn(row).Elements(), r.ownsMapping)
		}
		return !r.named(row.Text("name")) && !family.SameJSON(row.Text(markAttribute), r.mark())
	}), err
}

var mappings = views.AuthorizationSettingsOf(nil).RoleMappings().Attribute()

func mappingsIn(settings family.Record) types.List {
	return family.Get[types.List](settings, mappings.Name)
}

func (r *run) named(name string) bool { return strings.HasPrefix(name, r.prefix+"-") }

func (r *run) ownsMapping(mapping attr.Value) bool {
	return r.named(family.RecordOf(mapping).Text("value"))
}

// unmap takes this run's mappings out of the settings, and keeps any that someone has added since.
func (r *run) unmap(ctx context.Context, settings family.Record) error {
	f, held := families.AuthorizationSettings, mappingsIn(settings)
	kept := types.ListValueMust(held.ElementType(ctx), slices.DeleteFunc(held.Elements(), r.ownsMapping))
	_, err := r.store.Write(ctx, f, f.Update, family.Call{Values: family.Record{mappings.Name: kept}})
	return err
}

// sweep deletes what a failed test left, even what never reached its state.
func (r *run) sweep(ctx context.Context) error {
	// Secrets go last, since others refer to them.
	secrets := families.NetworkCredentialSecret
	order := append(slices.DeleteFunc(slices.Clone(families.All), func(f *family.Family) bool { return f == secrets }), secrets)
	var problems []error
	for _, f := range order {
		rows, err := r.leftovers(ctx, f)
		if err != nil {
			if reason, _ := r.obstacle(ctx, f); reason == "" {
				problems = append(problems, err)
			}
		}
		for _, row := range rows {
			// The server's own writes can make a version stale between the read and the delete.
			_, err := backoff.Retry(ctx, func() (none struct{}, _ error) { return none, r.remove(ctx, f, row) }, backoff.WithMaxTries(4))
			if err != nil {
				problems = append(problems, fmt.Errorf("%s %s: %w", f.Noun, row.Text(family.ID), err))
			}
		}
	}
	return errors.Join(problems...)
}

func (r *run) remove(ctx context.Context, f *family.Family, row family.Record) error {
	object, err := r.store.Get(ctx, f, row)
	if errors.Is(err, remote.ErrAbsent) {
		return nil
	}
	if err == nil && f == families.AuthorizationSettings {
		return r.unmap(ctx, object)
	}
	write := func(operation *family.Operation) {
		var written remote.Written
		written, err = r.store.Write(ctx, f, operation, family.Call{ID: f.KeyOf(row), IfMatch: object.Text(family.ETag)})
		object = written.Object
	}
	if err == nil && f == families.NotificationRoute {
		parked := views.NotificationRouteOf(nil).SetName(types.StringValue(catalog.ParkedPrefix + f.KeyOf(row))).SetMatchExpression(types.StringValue(catalog.ParkedMatch))
		_, err = r.store.Write(ctx, f, f.Update, family.Call{ID: f.KeyOf(row), Values: parked.Record()})
	}
	if err == nil && object.Bool(f.Switch) {
		write(f.Disable)
	}
	if err == nil && f.Delete != nil {
		write(f.Delete)
	}
	return err
}
