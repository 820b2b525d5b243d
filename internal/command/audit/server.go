package audit

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"time"

	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/families"
	"github.com/serviceradar/terraform-provider-serviceradar/gen/views"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/catalog"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/client"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/findings"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring/paging"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/remote"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/srql"
)

const (
	// agentPoll is how long an agent can take to fetch a new or edited check.
	agentPoll   = 300 * time.Second
	maxVerdicts = 100_000
)

// audited lists the families in the order in which they are read. Routes are the last.
var audited = []*family.Family{families.DeclarativeCheck, families.AlertRule, families.EventRule, families.NotificationRoute}

// server is all that an audit reads.
type server struct {
	rows     map[*family.Family][]family.Record // with no entry for a family that the server lacks
	routing  paging.Routing
	verdicts map[string]map[string]time.Time // when each was given, by slug and target
	now      time.Time
	notes    []string
}

func readServer(ctx context.Context, store *remote.Store) (*server, error) {
	s := &server{rows: map[*family.Family][]family.Record{}, verdicts: map[string]map[string]time.Time{}, notes: []string{}}
	for _, f := range audited {
		if err := s.readFamily(ctx, store, f); err != nil {
			return nil, fmt.Errorf("nothing was audited, because %s could not be read: %w", f.GroupName(), err)
		}
	}
	for _, row := range s.rows[families.DeclarativeCheck] {
		assumeSlotsAreBound(views.DeclarativeCheckOf(row))
	}
	s.now = store.Client.ServerTime(time.Now())
	if err := s.readVerdicts(ctx, store); err != nil {
		return nil, fmt.Errorf("nothing was audited, because the checks' verdicts could not be read: %w", err)
	}
	return s, nil
}

// readFamily takes the rows as they are listed, since completing them would take a request for each.
func (s *server) readFamily(ctx context.Context, store *remote.Store, f *family.Family) error {
	rows, err := store.ListRows(ctx, f)
	if client.AsError(err).NotFound() {
		return s.noteMissing(f, err)
	}
	if err != nil {
		return err
	}
	s.rows[f] = rows
	if f == families.NotificationRoute {
		return s.readRouting(ctx, store)
	}
	return nil
}

// noteMissing goes on without a family that the server lacks. An endpoint that lacks them all is no ServiceRadar.
func (s *server) noteMissing(f *family.Family, notFound error) error {
	switch {
	case f != families.NotificationRoute:
		s.notes = append(s.notes, fmt.Sprintf("The server is too old to have %ss.", f.Noun))
	case len(s.rows) > 0:
		s.notes = append(s.notes, "The server is too old to have notification routes, so it tells nobody of any alert.")
	default:
		return notFound
	}
	return nil
}

// assumeSlotsAreBound makes up for a listed check having no bindings. A slot that is really unbound shows as a check
// with no verdict.
func assumeSlotsAreBound(check views.DeclarativeCheck) {
	var bindings []views.CheckBinding
	for _, slot := range check.CredentialSlots().All() {
		bindings = append(bindings, views.NewCheckBinding().SetSlot(slot.Slot().Raw()))
	}
	check.SetCredentialBindings(bindings...)
}

func (s *server) readRouting(ctx context.Context, store *remote.Store) error {
	routing, err := catalog.LinkedOnce(ctx, store)
	if err != nil {
		return err
	}
	s.routing = routing
	if causes := routing.EmptyCauses(); causes != "" {
		s.notes = append(s.notes, causes)
	} else if !routing.LinksKnown && len(routing.Routes()) > 0 {
		s.notes = append(s.notes,
			"The server does not show which channels a step has. Each step is assumed to have one that works, if any channel does.")
	}
	return nil
}

func (s *server) readVerdicts(ctx context.Context, store *remote.Store) error {
	if len(s.enabled(families.DeclarativeCheck)) == 0 {
		return nil
	}
	rows, err := srql.Run(ctx, store.Client, "in:declarative_check_results", maxVerdicts)
	if err != nil {
		return err
	}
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
	return nil
}

func (s *server) enabled(f *family.Family) []family.Record {
	var rows []family.Record
	for _, row := range s.rows[f] {
		if isEnabled(f, row) {
			rows = append(rows, row)
		}
	}
	return rows
}

func isEnabled(f *family.Family, row family.Record) bool {
	if f == families.DeclarativeCheck {
		return views.DeclarativeCheckOf(row).State().Value() == "enabled"
	}
	// Rules of both kinds and routes have a boolean of this name.
	return family.Get[types.Bool](row, views.AlertRuleOf(nil).Enabled().Name()).ValueBool()
}

// silenceOf goes by the newest verdict, since a target that has left the check can keep its last. Targets that the check
// lists by ID are each held to their own.
func (s *server) silenceOf(check views.DeclarativeCheck) findings.Silence {
	limit := catalog.MaxVerdictAge(check) + agentPoll
	verdicts := s.verdicts[check.Slug().Value()]
	if len(verdicts) == 0 {
		edited := cmp.Or(catalog.LastEdit(check), family.Time(check.InsertedAt().Value()))
		return findings.Silence{Age: s.now.Sub(edited), Limit: limit}
	}
	var last time.Time
	for _, at := range verdicts {
		if at.After(last) {
			last = at
		}
	}
	for _, id := range family.Values(check.TargetBinding().TargetIDs()) {
		if at, found := verdicts[paging.ServiceTargetKey(id)]; found && at.Before(last) {
			last = at
		}
	}
	return findings.Silence{Age: s.now.Sub(last), Limit: limit, HasVerdict: true}
}
