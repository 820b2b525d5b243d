package audit

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/families"
	"github.com/serviceradar/terraform-provider-serviceradar/gen/views"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/catalog"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/client"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/codec"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/findings"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring/paging"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/remote"
)

// server is all that an audit reads. It keeps no record, since those of thousands of checks are large.
type server struct {
	estate paging.Estate
	// objects holds every check, rule and route, in the order of codec.EstateFamilies.
	objects []*object
	checks  map[string]*object // by slug
	rules   []paging.Rule
	notes   []string

	// What the server shows now, by its own clock:
	now         time.Time
	down        []catalog.CheckResult
	alerts      []catalog.OpenAlert
	hidesAlerts bool
}

// object is what an audit keeps of a check, a rule or a route.
type object struct {
	family                      *family.Family
	id, name                    string
	subject                     paging.Subject
	isEnabled, isOwnedElsewhere bool
	// own holds the findings that hang on no other object.
	own []findings.Finding

	// A rule that is named after a check is reported with it while that is enabled, and is an orphan if there is none.
	isPartOfCheck, isOrphan bool
	outages                 []Outage

	// Of an enabled check:
	agents   []string
	schedule schedule
}

func (o *object) slug() string {
	if o.family != families.DeclarativeCheck {
		return ""
	}
	return o.subject.Key
}

// checkReader makes of a listed check what one kind of audit needs.
type checkReader func(family.Record) checkSummary

func readServer(ctx context.Context, store *remote.Store, readCheck checkReader) (*server, error) {
	s := &server{estate: paging.Estate{Checks: map[string]paging.Check{}}, checks: map[string]*object{}, notes: []string{}}
	var lacked []error
	for _, f := range codec.EstateFamilies {
		err := s.readFamily(ctx, store, f, readCheck)
		if client.AsError(err).NotFound() {
			s.noteMissing(f)
			lacked = append(lacked, err)
		}
		// An endpoint that lacks them all is no ServiceRadar.
		if err != nil && (!client.AsError(err).NotFound() || len(lacked) == len(codec.EstateFamilies)) {
			return nil, fmt.Errorf("nothing was audited, because %s could not be read: %w", f.GroupName(), err)
		}
	}
	s.estate.Rules = paging.NewRuleSet(s.rules)
	return s, nil
}

// readFamily takes the rows as they are listed, since completing them would take a request for each.
func (s *server) readFamily(ctx context.Context, store *remote.Store, f *family.Family, readCheck checkReader) error {
	if f == families.DeclarativeCheck {
		return s.readChecks(ctx, store, readCheck)
	}
	rows, err := store.ListRows(ctx, f)
	if err == nil && f == families.NotificationRoute {
		err = s.readRouting(ctx, store)
	}
	if err != nil {
		return err
	}
	for _, row := range rows {
		o := objectOf(f, row)
		switch f {
		case families.AlertRule:
			s.addRule(o, codec.Rule(row))
		case families.EventRule:
			s.addEventRule(o, codec.EventRule(row))
		default:
			s.addRoute(o, codec.Route(row))
		}
		s.objects = append(s.objects, o)
	}
	return nil
}

func objectOf(f *family.Family, row family.Record) *object {
	return &object{
		family: f, id: row.Text(family.ID), name: f.Title(row), subject: codec.Subject(f, row), isOwnedElsewhere: f.OwnedElsewhere.Owns(row),
	}
}

func (s *server) readChecks(ctx context.Context, store *remote.Store, readCheck checkReader) error {
	checks, err := remote.ListSummaries(ctx, store, families.DeclarativeCheck, readCheck)
	for _, check := range checks {
		s.objects = append(s.objects, check.object)
		s.checks[check.subject.Key] = check.object
		s.estate.Checks[check.subject.Key] = check.inEstate
	}
	return err
}

type checkSummary struct {
	*object
	inEstate paging.Check
}

// placeCheck reads only what says who is told of a check.
func placeCheck(row family.Record) checkSummary {
	check := paging.NewCheck(codec.ParseCheck(row))
	return checkSummary{object: objectOf(families.DeclarativeCheck, row), inEstate: check}
}

// reviewCheck also judges its graph, which takes far longer.
func reviewCheck(row family.Record) checkSummary {
	o := objectOf(families.DeclarativeCheck, row)
	assumeSlotsAreBound(views.DeclarativeCheckOf(row))
	parsed := codec.ParseCheck(row)
	summary := checkSummary{object: o, inEstate: paging.NewCheck(parsed)}
	o.isEnabled = parsed.IsEnabled()
	if !o.isEnabled {
		return summary
	}
	parsed.AssumeAgentTimeouts()
	o.own = findings.OfCheck(parsed)
	o.schedule = scheduleOf(views.DeclarativeCheckOf(row))
	for _, agent := range parsed.Agents() {
		o.agents = append(o.agents, agent.Value)
	}
	return summary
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

func (s *server) addRule(o *object, rule paging.Rule) {
	s.rules = append(s.rules, rule)
	slug, isNamed := paging.CheckOfRule(rule.Name)
	check := s.checks[slug]
	o.isEnabled = rule.Enabled
	o.isOrphan = isNamed && check == nil
	o.isPartOfCheck = isNamed && check != nil && check.isEnabled
	o.own = findings.OfRule(rule)
	if o.isPartOfCheck && rule.Enabled {
		for _, f := range o.own {
			f.Summary += fmt.Sprintf(" (rule %q)", rule.Name)
			check.own = append(check.own, f)
		}
	}
}

func (s *server) addEventRule(o *object, rule paging.EventRule) {
	s.estate.EventRules = append(s.estate.EventRules, rule)
	o.isEnabled = rule.Enabled
	o.own = findings.OfEventRule(rule)
}

func (s *server) addRoute(o *object, route paging.Route) {
	o.isEnabled = route.Enabled
	o.own = append(findings.OfRouteAudience(route, s.estate.Routing), findings.OfRoute(route)...)
}

// note adds a note once.
func (s *server) note(text string) {
	if !slices.Contains(s.notes, text) {
		s.notes = append(s.notes, text)
	}
}

func (s *server) noteMissing(f *family.Family) {
	note := fmt.Sprintf("The server is too old to have %ss.", f.Noun)
	if f == families.NotificationRoute {
		note = "The server is too old to have notification routes, so it tells nobody of any alert."
	}
	s.notes = append(s.notes, note)
}

func (s *server) readRouting(ctx context.Context, store *remote.Store) error {
	routing, err := catalog.LinkedOnce(ctx, store)
	if err != nil {
		return err
	}
	s.estate.Routing = routing
	if causes := routing.EmptyCauses(); causes != "" {
		s.notes = append(s.notes, causes)
	} else if !routing.LinksKnown && len(routing.Routes()) > 0 {
		s.notes = append(s.notes,
			"The server does not show which channels a step has. Each step is assumed to have one that works, if any channel does.")
	}
	return nil
}
