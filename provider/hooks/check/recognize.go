package check

import (
	"cmp"
	"context"
	"maps"

	"github.com/hashicorp/terraform-plugin-framework/diag"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/views"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/codec"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/findings"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/records"
)

// withShorthand gives state the shorthand that comes nearest to the server's graph, and says what else differs. A check
// that is adopted, for which prior is nil, gets one only if it stands for that very graph.
func withShorthand(state, remote, prior family.Record) (_ family.Record, found bool) {
	if prior == nil {
		return adoptShorthand(state, remote)
	}
	written, found := codec.ShorthandIn(views.DeclarativeCheckOf(prior))
	if !found {
		return state, false
	}
	refreshed := omitImplied(state, prior)
	if matchesState(remote) {
		return refreshed, true
	}
	nearest, found := nearestShorthand(remote)
	if found && nearest.Attribute().Name == written.Attribute().Name {
		refreshed = withLeastChange(omitImplied(withGraphOf(remote, state, nearest), prior), nearest, written.Record())
	}
	drift := graphDrift(Normalizer{}.NormalizeConfig(refreshed), remote)
	return views.DeclarativeCheckOf(refreshed).SetGraphDrift(textOrNull(drift)).Record(), true
}

func adoptShorthand(state, remote family.Record) (_ family.Record, found bool) {
	nearest, found := nearestShorthand(remote)
	if !found {
		return state, false
	}
	adopted := withLeastChange(omitImplied(withGraphOf(remote, state, nearest), nil), nearest, nil)
	if graphDrift(Normalizer{}.NormalizeConfig(adopted), remote) != "" || !hasValidShorthand(adopted) {
		return state, false
	}
	return views.DeclarativeCheckOf(adopted).SetGraphDrift(textOrNull("")).Record(), true
}

func nearestShorthand(remote family.Record) (shorthand family.Object, found bool) {
	nearest := codec.ParseCheck(remote).NearestShorthand()
	if nearest == nil {
		return family.Object{}, false
	}
	return codec.WriteShorthand(nearest), true
}

// withGraphOf returns state with a shorthand, and with the server's values for all that one can imply.
func withGraphOf(remote, state family.Record, shorthand family.Object) family.Record {
	values := records.Merged(state, family.Record{shorthand.Attribute().Name: shorthand.Raw()})
	for _, name := range family.Names(impliedArguments(views.DeclarativeCheckOf(remote))...) {
		values[name] = remote[name]
	}
	return values
}

// omitImplied leaves out what a check's shorthand implies. A list that prior, which may be nil, has as [] stays so.
func omitImplied(values, prior family.Record) family.Record {
	check := views.DeclarativeCheckOf(maps.Clone(values))
	omit := func(a *family.Attribute) {
		check.Record()[a.Name] = a.Null()
		if a.Default != nil && a.Default.Equal(prior[a.Name]) {
			check.Record()[a.Name] = a.Default
		}
	}
	for _, argument := range graphArguments(check) {
		omit(argument.Attribute())
	}
	for _, argument := range credentialArguments(check) {
		a := argument.Attribute()
		if !check.HTTP().CredentialSecretID().IsNull() || a.Default.Equal(values[a.Name]) {
			omit(a)
		}
	}
	return check.Record()
}

// hasValidShorthand reports a shorthand that a configuration may hold.
func hasValidShorthand(values family.Record) bool {
	shorthand, _ := codec.ShorthandIn(views.DeclarativeCheckOf(values))
	written, _ := shorthand.Raw().ToTerraformValue(context.Background()) // it is fully known
	var problems diag.Diagnostics
	records.Validate(shorthand.Attribute(), written, shorthand.At(), &problems)
	return !problems.HasError() && len(findings.RefusedExpectations(codec.ParseCheck(values).Shorthand)) == 0
}

// withLeastChange puts back each member of a shorthand as it was written, or left out, where that stands for the same
// graph. written is nil for a check that is adopted.
func withLeastChange(values family.Record, shorthand family.Object, written family.Record) family.Record {
	a := shorthand.Attribute()
	members := shorthand.Record()
	normalized := Normalizer{}.NormalizeConfig(values)
	for i := range a.Fields {
		member := &a.Fields[i]
		was := cmp.Or(written[member.Name], member.Null())
		if was.Equal(cmp.Or(members[member.Name], member.Null())) {
			continue
		}
		restored := records.Merged(members, family.Record{member.Name: was})
		tried := records.Merged(values, family.Record{a.Name: a.Object(restored)})
		if written == nil && losesAlert(values, tried) {
			continue
		}
		if len(differingParts(normalized, Normalizer{}.NormalizeConfig(tried))) == 0 {
			values = tried
			members = restored
		}
	}
	return values
}

// losesAlert reports a limit that must stay written, even where it is the default, since writing it asks for its alert.
func losesAlert(values, tried family.Record) bool {
	statuses := views.DeclarativeCheckOf(values).AlertPolicy().OpenOnStatuses().Raw()
	return statuses.Equal(defaultStatuses(values)) && !statuses.Equal(defaultStatuses(tried))
}
