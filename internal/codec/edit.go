package codec

import (
	"maps"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/families"
	"github.com/serviceradar/terraform-provider-serviceradar/gen/views"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring/graph"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring/paging"
)

// EstateFamilies are those whose objects make up an estate. Routes are the last.
var EstateFamilies = []*family.Family{families.DeclarativeCheck, families.AlertRule, families.EventRule, families.NotificationRoute}

// Edit reads what a plan does to a check, a rule or a route. Either record may be nil. standIn names an object whose
// own name is known only after apply.
func Edit(f *family.Family, prior, planned family.Record, standIn string) paging.Edit {
	planned = assumeInForce(f, planned, standIn)
	switch f {
	case families.DeclarativeCheck:
		return paging.CheckEdit{Before: readIfAny(prior, priorCheck), After: readIfAny(planned, plannedCheck)}
	case families.AlertRule:
		return paging.RuleEdit{Before: readIfAny(prior, Rule), After: readIfAny(planned, Rule)}
	case families.EventRule:
		return paging.EventRuleEdit{Before: readIfAny(prior, EventRule), After: readIfAny(planned, EventRule)}
	}
	return paging.RouteEdit{Before: readIfAny(prior, Route), After: readIfAny(planned, Route)}
}

func readIfAny[T any](values family.Record, read func(family.Record) T) *T {
	if values == nil {
		return nil
	}
	return new(read(values))
}

// assumeInForce fills in the unknowns that would keep an object's alerts from being followed at all.
func assumeInForce(f *family.Family, planned family.Record, standIn string) family.Record {
	check := views.DeclarativeCheckOf(nil)
	assumed := family.Record{
		family.Name:                             types.StringValue(standIn),
		check.Slug().Name():                     types.StringValue(standIn),
		check.State().Name():                    types.StringValue("enabled"),
		views.AlertRuleOf(nil).Enabled().Name(): types.BoolValue(true),
	}
	planned = maps.Clone(planned)
	for name, value := range assumed {
		if f.Attribute(name) != nil && planned.Has(name) && family.Unknown(planned[name]) {
			planned[name] = value
		}
	}
	return planned
}

// priorCheck reads only whether a check is paused and which rules go with it, and none of its graph.
func priorCheck(values family.Record) paging.Check {
	v := views.DeclarativeCheckOf(values)
	return paging.Check{
		ID: v.ID().Value(), Slug: v.Slug().Value(), IsPaused: v.State().Value() == graph.Disabled, ManagesRules: CheckAlerting(values).ManagesRules(),
	}
}

func plannedCheck(values family.Record) paging.Check {
	return paging.NewPlannedCheck(ParseCheck(values))
}

// Subject names a check, a rule or a route as an estate does.
func Subject(f *family.Family, values family.Record) paging.Subject {
	if f == families.DeclarativeCheck {
		return paging.Subject{Kind: paging.CheckKind, Key: views.DeclarativeCheckOf(values).Slug().Value()}
	}
	return paging.Subject{Kind: paging.Kind(f.Noun), Key: strings.TrimSpace(values.Text(family.Name))}
}
