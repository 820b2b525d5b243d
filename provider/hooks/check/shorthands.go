package check

import (
	"context"
	"fmt"
	"strings"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/views"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/records"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/lifecycle"
)

// shorthandsOf lists the arguments that stand for a whole graph.
func shorthandsOf(check views.DeclarativeCheck) []family.Object {
	return []family.Object{check.HTTP().Object, check.TLS().Object, check.TCP().Object, check.DNS().Object}
}

// shorthandIn returns the first shorthand that a check sets.
func shorthandIn(check views.DeclarativeCheck) (shorthand family.Object, found bool) {
	for _, shorthand := range shorthandsOf(check) {
		if !shorthand.IsNull() {
			return shorthand, true
		}
	}
	return shorthand, false
}

// shorthands plans the real graph, so that a plan shows it and an edit in the UI is drift.
type shorthands struct{ lifecycle.Base }

// Validate demands `nodes` or exactly one shorthand. A value that is not known yet may turn out to be null.
func (shorthands) Validate(c *lifecycle.Change) {
	config := views.DeclarativeCheckOf(c.Config)
	taken := []family.Viewer{config.Nodes()}
	for _, shorthand := range shorthandsOf(config) {
		taken = append(taken, shorthand)
	}
	shorthand, found := shorthandIn(config)
	if !found && config.Nodes().IsNull() {
		c.Diags.AddError("The check has no graph", "Give exactly one of "+strings.Join(family.Names(taken...), ", ")+".")
	}
	if !found || shorthand.IsUnknown() {
		return
	}
	taken = append(taken, config.Edges())
	if secret, kind := config.HTTP().CredentialSecretID(), config.HTTP().CredentialKind(); !secret.IsNull() {
		taken = append(taken, config.CredentialSlots(), config.CredentialBindings())
	} else if kind.IsKnown() {
		c.Diags.AddAttributeError(kind.At(), "No secret to send", fmt.Sprintf("Set %s too, or leave %s out.", secret.Attribute().Name, kind.Attribute().Name))
	}
	for _, other := range taken {
		if other.IsKnown() && other.Attribute() != shorthand.Attribute() {
			c.Diags.AddAttributeError(other.At(), "Conflicting arguments",
				fmt.Sprintf("The shorthand %s plans the whole graph, so leave %s out, or write the graph by hand.", shorthand.At(), other.At()))
		}
	}
}

// Plan implements lifecycle.Overlay.
func (shorthands) Plan(_ context.Context, c *lifecycle.Change) {
	for name, value := range implied(views.DeclarativeCheckOf(c.Config)) {
		if family.Null(c.Config[name]) {
			c.Planned[name] = c.Family.Attribute(name).Canonical(value)
		}
	}
}

// implied returns the arguments that a check's shorthand stands for; none without one.
func implied(check views.DeclarativeCheck) family.Record {
	shorthand, found := shorthandIn(check)
	if !found {
		return nil
	}
	result, unknown := views.DeclarativeCheckOf(family.Record{}), []family.Viewer{check.Nodes(), check.Edges()}
	if http := check.HTTP(); http.CredentialSecretID().IsUnknown() {
		unknown = append(unknown, check.CredentialSlots(), check.CredentialBindings())
	} else if http.CredentialSecretID().IsKnown() {
		result.SetCredentialSlots(views.NewCheckSlot().SetSlot(literal(shorthandSlot)).SetKind(http.CredentialKind().Canonical())).
			SetCredentialBindings(views.NewCheckBinding().SetSlot(literal(shorthandSlot)).SetCredentialSecretID(http.CredentialSecretID().Raw()))
	}
	for _, argument := range unknown {
		result.Record()[argument.Attribute().Name] = argument.Attribute().Unknown()
	}
	if shorthand.IsFullyKnown() {
		g := graphOf(check)
		result.SetNodes(g.nodes...).SetEdges(g.edges...)
	}
	return result.Record()
}

// Expanded is a check with the graph that its shorthand, if it has one, stands for.
func Expanded(values family.Record) family.Record {
	return records.Merged(values, implied(views.DeclarativeCheckOf(values)))
}
