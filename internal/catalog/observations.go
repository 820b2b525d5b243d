package catalog

import (
	"context"
	"errors"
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

// recordingLag is how long after an observation the write that records it sets updated_at.
const recordingLag = 100 * time.Millisecond

// Observation is one look at work that the server does by itself.
type Observation struct {
	Values  family.Record
	At      string // when the server recorded it; "" if it never has
	Summary string
	Good    bool
	Final   bool // waiting will not make it good
	// Interval is how far off the server's next attempt can be, where the object sets that.
	Interval time.Duration
	// Explain, if set, returns what can be added to the Summary of a bad result. It may cost a request.
	Explain func(context.Context) string
}

// ObserveSync reads a repository's last sync.
func ObserveSync(ctx context.Context, s *remote.Store, id string) (Observation, error) {
	f := families.AnsibleRepository
	values, repository, err := observe(ctx, s, f, id, statusRoute{
		permission:  families.GetAnsibleRepositorySyncPermission,
		send:        (*api.Client).GetAnsibleRepositorySync,
		attributes:  families.AnsibleRepositorySyncAttributes,
		idAttribute: views.AnsibleRepositorySyncOf(nil).RepositoryID().Name(),
	})
	if err != nil {
		return Observation{}, err
	}
	sync := views.AnsibleRepositorySyncOf(values)
	at := sync.LastSyncAt().Value()
	status := sync.Status().Value()
	current, words := describeStatus(s, f, status, at, repository)
	// The server sets no maximum, and a Duration can overflow.
	seconds := min(views.AnsibleRepositoryOf(repository).SyncIntervalSeconds().Value(), math.MaxInt32)
	return Observation{
		Values:   values,
		At:       at,
		Summary:  fmt.Sprintf("repository %q has %s, and %d diagnostics", f.Title(repository), words, sync.DiagnosticCount().Value()),
		Good:     current && status == string(api.SyncStatusOk),
		Final:    current && status == string(api.SyncStatusError),
		Interval: time.Duration(seconds) * time.Second,
	}, nil
}

// ObserveReadiness reads a controller's last probe.
func ObserveReadiness(ctx context.Context, s *remote.Store, id string) (Observation, error) {
	f := families.AnsibleController
	values, controller, err := observe(ctx, s, f, id, statusRoute{
		permission:  families.GetAnsibleControllerReadinessPermission,
		send:        (*api.Client).GetAnsibleControllerReadiness,
		attributes:  families.AnsibleControllerReadinessAttributes,
		idAttribute: views.AnsibleControllerReadinessOf(nil).ControllerID().Name(),
	})
	if err != nil {
		return Observation{}, err
	}
	readiness := views.AnsibleControllerReadinessOf(values)
	at := readiness.LastHealthAt().Value()
	health := readiness.ObservedHealth().Value()
	enabled := readiness.Enabled().Value()
	current, words := describeStatus(s, f, health, at, controller)
	summary := fmt.Sprintf("controller %q has %s", f.Title(controller), words)
	if reported := views.AnsibleControllerOf(controller).LastHealthSummary().Value(); reported != "" {
		summary += fmt.Sprintf(" (%q)", reported)
	}
	if !enabled {
		summary += "; it is disabled, so it is not probed"
	}
	return Observation{
		Values:  values,
		At:      at,
		Summary: summary,
		Good:    enabled && current && health == string(api.ControllerHealthOk),
		Final:   !enabled, // a bad probe is not final: another follows every 30 s
	}, nil
}

// statusRoute is a route that reports on one object of a family.
type statusRoute struct {
	permission  string
	send        func(*api.Client, context.Context, string, ...api.RequestEditorFn) (*http.Response, error)
	attributes  []family.Attribute
	idAttribute string // holds the object's ID in the answer
}

// observe reads a status and then its object, so that a change between the two makes the status stale, not good.
func observe(
	ctx context.Context, s *remote.Store, f *family.Family, id string, route statusRoute,
) (status, object family.Record, err error) {
	known := family.Record{family.ID: types.StringValue(id)}
	answer, err := s.Client.Do(ctx, client.Request{
		Permission: route.permission,
		Send:       func(ctx context.Context, c *api.Client) (*http.Response, error) { return route.send(c, ctx, id) },
	})
	if err != nil {
		return nil, nil, remote.NameAbsence(f, known, s.ConfirmAbsence(ctx, f, known, err))
	}
	status, err = family.DecodeObject(route.attributes, answer.Body)
	if err != nil {
		return nil, nil, answer.Unexpected(err)
	}
	if status.Text(route.idAttribute) != id {
		return nil, nil, answer.Unexpected(errors.New("it lacks the fields of the API"))
	}
	object, err = s.Get(ctx, f, known)
	return status, object, remote.NameAbsence(f, known, err)
}

// describeStatus reports whether a status was recorded after the object's last change, and says so in words.
func describeStatus(s *remote.Store, f *family.Family, status, at string, object family.Record) (current bool, words string) {
	if at == "" {
		return false, fmt.Sprintf("status %q, with nothing recorded yet", status)
	}
	observed := family.Time(at)
	changed := object.Text(family.UpdatedAt)
	beforeEdit := observed.Add(recordingLag).Before(family.Time(changed))
	beforeOwnWrite := !observed.After(s.LastWrite(f, object.Text(family.ID)))
	if beforeEdit || beforeOwnWrite {
		return false, fmt.Sprintf("status %q from %s, which is before the last change at %s", status, at, changed)
	}
	return true, fmt.Sprintf("status %q from %s", status, at)
}

// RequestSync asks for a repository's sync. Asking twice schedules one, so it is safe to repeat.
func RequestSync(ctx context.Context, s *remote.Store, id string) (alreadyScheduled bool, err error) {
	done := s.BeginWrite(families.AnsibleRepository)
	defer done()
	request := client.Request{
		Permission: families.SyncAnsibleRepositoryPermission,
		Status:     http.StatusAccepted,
		Send: func(ctx context.Context, c *api.Client) (*http.Response, error) {
			return c.SyncAnsibleRepository(ctx, id)
		},
	}
	accepted, err := client.Fetch(ctx, s.Client, request, func(sync api.AnsibleRepositorySyncRequest) bool { return sync.RepositoryId == id })
	return accepted.SchedulingStatus == api.AnsibleRepositorySyncRequestSchedulingStatusAlreadyScheduled, err
}
