package audit

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/families"
	"github.com/serviceradar/terraform-provider-serviceradar/gen/views"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/catalog"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/client"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/findings"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/former/monitoring"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/remote"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/srql"
)

const (
	// agentPoll is how long an agent can take to fetch a new or edited check.
	agentPoll   = 300 * time.Second
	maxVerdicts = 100_000
)

var audited = []*family.Family{families.DeclarativeCheck, families.AlertRule, families.EventRule, families.NotificationRoute}

// server is all that an audit reads.
type server struct {
	rows     map[*family.Family][]family.Record
	routing  monitoring.Routing
	verdicts map[string]map[string]time.Time // when each was given, by slug and target
	now      time.Time
	notes    []string
}

func read(ctx context.Context, store *remote.Store) (s server, err error) {
	s = server{rows: map[*family.Family][]family.Record{}, verdicts: map[string]map[string]time.Time{}, notes: []string{}}
	for _, f := range audited {
		listed := f
		if f.PartialRows != nil { // completing the rows would take a request for each
			asWhole := *f
			asWhole.PartialRows, listed = nil, &asWhole
		}
		s.rows[f], err = store.List(ctx, listed, nil)
		switch missing := client.AsError(err).NotFound(); {
		case missing && f == families.NotificationRoute && len(s.notes) < len(audited)-1: // an endpoint that lacks them all is no ServiceRadar
			s.notes, err = append(s.notes, "The server is too old to have notification routes, so it tells nobody of any alert."), nil
		case missing && f != families.NotificationRoute:
			s.notes, err = append(s.notes, fmt.Sprintf("The server is too old to have %ss.", f.Noun)), nil
		case err == nil && f == families.NotificationRoute:
			err = s.readRouting(ctx, store)
		}
		if err != nil {
			return s, fmt.Errorf("nothing was audited, because %s could not be read: %w", f.GroupName(), err)
		}
	}
	for _, row := range s.rows[families.DeclarativeCheck] {
		// A row lacks its bindings. A slot that is really unbound shows as a check with no verdict.
		check, bindings := views.DeclarativeCheckOf(row), []views.CheckBinding{}
		for _, slot := range check.CredentialSlots().All() {
			bindings = append(bindings, views.NewCheckBinding().SetSlot(slot.Slot().Raw()))
		}
		check.SetCredentialBindings(bindings...)
	}
	if err = s.readVerdicts(ctx, store); err != nil {
		return s, fmt.Errorf("nothing was audited, because the checks' verdicts could not be read: %w", err)
	}
	return s, nil
}

func (s *server) readRouting(ctx context.Context, store *remote.Store) (err error) {
	switch s.routing, err = catalog.LinkedOnce(ctx, store); {
	case s.routing.EmptyCauses() != "":
		s.notes = append(s.notes, s.routing.EmptyCauses())
	case s.routing.LinksKnown || len(s.routing.Routes) == 0:
	default:
		s.notes = append(s.notes, "The server does not show which channels a step has. Each step is assumed to have one that works, if any channel does.")
	}
	return err
}

func (s *server) readVerdicts(ctx context.Context, store *remote.Store) error {
	if s.now = store.Client.ServerTime(time.Now()); len(s.enabled(families.DeclarativeCheck)) == 0 {
		return nil
	}
	rows, err := srql.Run(ctx, store.Client, "in:declarative_check_results", maxVerdicts)
	for _, row := range rows {
		var result struct {
			Slug   string `json:"check_slug"`
			Target string `json:"target_key"`
			At     string `json:"evaluated_at"`
		}
		if err := json.Unmarshal(row, &result); err != nil {
			return err
		}
		if s.verdicts[result.Slug] == nil {
			s.verdicts[result.Slug] = map[string]time.Time{}
		}
		s.verdicts[result.Slug][result.Target] = family.Time(result.At)
	}
	return err
}

func (s *server) enabled(f *family.Family) []family.Record {
	return slices.DeleteFunc(slices.Clone(s.rows[f]), func(row family.Record) bool {
		if f == families.DeclarativeCheck {
			return views.DeclarativeCheckOf(row).State().Value() != "enabled"
		}
		return !family.Get[types.Bool](row, views.AlertRuleOf(nil).Enabled().Name()).ValueBool()
	})
}

// staleness goes by the newest verdict, since a target that has left the check can keep its last. Targets that the check
// lists by ID are each held to their own.
func (s *server) staleness(check views.DeclarativeCheck) []findings.Finding {
	verdicts, limit := s.verdicts[check.Slug().Value()], catalog.MaxVerdictAge(check)+agentPoll
	var last time.Time
	for _, at := range verdicts {
		if at.After(last) {
			last = at
		}
	}
	for _, id := range family.Values(check.TargetBinding().TargetIDs()) {
		if at, found := verdicts["service:"+id]; found && at.Before(last) {
			last = at
		}
	}
	summary := "The last verdict is %s old"
	if len(verdicts) == 0 {
		summary, last = "The check has given no verdict in %s", cmp.Or(catalog.LastEdit(check), family.Time(check.InsertedAt().Value()))
	}
	if s.now.Sub(last) <= limit {
		return nil
	}
	return []findings.Finding{{Code: findings.StaleVerdict, Summary: fmt.Sprintf(summary, s.now.Sub(last).Round(time.Second)), Detail: fmt.Sprintf(
		"Its schedule allows %s, and silence raises no alert. See that its agent is alive, and that it has targets, its credential and an approved runner.", limit)}}
}
