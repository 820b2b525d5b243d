package catalog

import (
	"context"
	"fmt"
	"math"
	"net/http"
	"time"

	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/api"
	"github.com/serviceradar/terraform-provider-serviceradar/gen/families"
	"github.com/serviceradar/terraform-provider-serviceradar/gen/views"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/client"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/remote"
)

// The write that records an observation also sets updated_at, a moment later.
const recordingLag = 100 * time.Millisecond

// Observation is one look at work that the server does by itself.
type Observation struct {
	Values   family.Record
	At       string // when the server recorded it; "" if it never has
	Summary  string
	Good     bool
	Hopeless bool // waiting will not make it good
	// Interval is how far off the server's next attempt can be, where the object sets that.
	Interval time.Duration
	// Explain, if set, returns what can be added to the Summary of a bad result. It may cost a request.
	Explain func(context.Context) string
}

// ObserveSync reads a repository's last sync.
func ObserveSync(ctx context.Context, s *remote.Store, id string) (Observation, error) {
	f := families.AnsibleRepository
	sync, repository, err := observe(ctx, s, f, id, client.Request{
		Permission: families.GetAnsibleRepositorySyncPermission,
		Send: func(ctx context.Context, c *api.Client) (*http.Response, error) {
			return c.GetAnsibleRepositorySync(ctx, id)
		},
	}, func(sync api.AnsibleRepositorySync) bool { return sync.RepositoryId == id })
	if err != nil {
		return Observation{}, err
	}
	at, _ := sync.LastSyncAt.Get()
	current, status := judge(s, f, string(sync.Status), at, repository)
	// The server sets no maximum, and a Duration can overflow.
	seconds := min(views.AnsibleRepositoryOf(repository).SyncIntervalSeconds().Value(), math.MaxInt32)
	return Observation{
		Values: families.AnsibleRepositorySyncRecord(sync), At: at, Interval: time.Duration(seconds) * time.Second,
		Good: current && sync.Status == api.SyncStatusOk, Hopeless: current && sync.Status == api.SyncStatusError,
		Summary: fmt.Sprintf("repository %q has %s, and %d diagnostics", f.Title(repository), status, sync.DiagnosticCount),
	}, nil
}

// ObserveReadiness reads a controller's last probe.
func ObserveReadiness(ctx context.Context, s *remote.Store, id string) (Observation, error) {
	f := families.AnsibleController
	readiness, controller, err := observe(ctx, s, f, id, client.Request{
		Permission: families.GetAnsibleControllerReadinessPermission,
		Send: func(ctx context.Context, c *api.Client) (*http.Response, error) {
			return c.GetAnsibleControllerReadiness(ctx, id)
		},
	}, func(readiness api.AnsibleControllerReadiness) bool { return readiness.ControllerId == id })
	if err != nil {
		return Observation{}, err
	}
	at, _ := readiness.LastHealthAt.Get()
	current, status := judge(s, f, string(readiness.ObservedHealth), at, controller)
	summary := fmt.Sprintf("controller %q has %s", f.Title(controller), status)
	if reported := views.AnsibleControllerOf(controller).LastHealthSummary().Value(); reported != "" {
		summary += fmt.Sprintf(" (%q)", reported)
	}
	if !readiness.Enabled {
		summary += "; it is disabled, so it is not probed"
	}
	return Observation{
		Values: families.AnsibleControllerReadinessRecord(readiness), At: at, Summary: summary,
		Good: readiness.Enabled && current && readiness.ObservedHealth == api.ControllerHealthOk,
		// A bad probe is not final: another follows every 30 s.
		Hopeless: !readiness.Enabled,
	}, nil
}

// observe reads an observation and then its object, so that a change between the two makes it stale, not good.
func observe[T any](ctx context.Context, s *remote.Store, f *family.Family, id string, request client.Request, plausible func(T) bool) (T, family.Record, error) {
	known := family.Record{family.ID: types.StringValue(id)}
	seen, err := client.Fetch(ctx, s.Client, request, plausible)
	if err != nil {
		return seen, nil, remote.NameAbsence(f, known, s.ConfirmAbsence(ctx, f, known, err))
	}
	object, err := s.Get(ctx, f, known)
	return seen, object, remote.NameAbsence(f, known, err)
}

// judge reports whether a status was recorded after the object's last change, and says so in words.
func judge(s *remote.Store, f *family.Family, status, at string, object family.Record) (current bool, words string) {
	observed, changed := family.Time(at), object.Text(family.UpdatedAt)
	switch {
	case at == "":
		return false, fmt.Sprintf("status %q, with nothing recorded yet", status)
	case observed.Add(recordingLag).Before(family.Time(changed)) || !observed.After(s.LastWrite(f, object.Text(family.ID))):
		return false, fmt.Sprintf("status %q from %s, which is before the last change at %s", status, at, changed)
	}
	return true, fmt.Sprintf("status %q from %s", status, at)
}

// RequestSync asks for a repository's sync. Asking twice schedules one, so it is safe to repeat.
func RequestSync(ctx context.Context, s *remote.Store, id string) (api.AnsibleRepositorySyncRequest, error) {
	defer s.BeginWrite(families.AnsibleRepository)()
	return client.Fetch(ctx, s.Client, client.Request{
		Permission: families.SyncAnsibleRepositoryPermission, Status: http.StatusAccepted,
		Send: func(ctx context.Context, c *api.Client) (*http.Response, error) {
			return c.SyncAnsibleRepository(ctx, id)
		},
	}, func(sync api.AnsibleRepositorySyncRequest) bool { return sync.RepositoryId == id })
}
