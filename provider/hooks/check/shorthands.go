package check

import (
	"context"
	"fmt"
	"maps"
	"strings"

	"github.com/google/uuid"

	"github.com/hashicorp/terraform-plugin-framework/types"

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

// shorthands keeps what a shorthand implies out of the plan and of state.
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
	validateExpectations(c)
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
	config := views.DeclarativeCheckOf(c.Config)
	if c.Destroys() {
		return
	}
	views.DeclarativeCheckOf(c.Planned).SetGraphDrift(types.StringNull())
	if _, found := shorthandIn(config); !found {
		return
	}
	for _, argument := range graphParts(config) {
		if a := argument.Attribute(); family.Null(c.Config[a.Name]) && (a.Default == nil || !a.Default.Equal(c.Prior[a.Name])) {
			c.Planned[a.Name] = a.Null()
		}
	}
}

// Observed keeps a graph that was sent out of state, which a later failure would otherwise record.
func (shorthands) Observed(_ context.Context, c *lifecycle.Change, seen lifecycle.Observation) {
	planned := views.DeclarativeCheckOf(c.Planned)
	if seen.Write == nil || !seen.Write.Target.Has(planned.Nodes().Attribute().Name) {
		return
	}
	for _, name := range family.Names(append(graphParts(planned), planned.HTTP(), planned.TLS(), planned.TCP(), planned.DNS(), planned.GraphDrift())...) {
		c.State[name] = c.Planned[name]
	}
}

// graphParts are the arguments that a shorthand can imply. The last two go with a credential.
func graphParts(check views.DeclarativeCheck) []family.Viewer {
	return []family.Viewer{check.Nodes(), check.Edges(), check.CredentialSlots(), check.CredentialBindings()}
}

// Expanded is a check with the graph that its shorthand stands for, unless it has a graph.
func Expanded(values family.Record) family.Record { return expand(values, toSend) }

// detail is how much of a graph its use needs.
type detail int

const (
	toValidate detail = iota // the probe and its limit
	toJudge                  // with the timeout
	toSend
)

func expand(values family.Record, d detail) family.Record {
	check := views.DeclarativeCheckOf(values)
	shorthand, found := shorthandIn(check)
	if !found || check.Nodes().IsKnown() {
		return values
	}
	result := views.DeclarativeCheckOf(maps.Clone(values))
	secret, isKnown := check.HTTP().CredentialSecretID(), shorthand.IsFullyKnown()
	for i, argument := range graphParts(check) {
		if a := argument.Attribute(); i < 2 && !isKnown || secret.IsUnknown() {
			result.Record()[a.Name] = a.Unknown()
		} else if argument.IsNull() {
			result.Record()[a.Name] = a.Default
		}
	}
	if secret.IsKnown() {
		result.SetCredentialSlots(views.NewCheckSlot().SetSlot(literal(shorthandSlot)).SetKind(check.HTTP().CredentialKind().Canonical())).
			SetCredentialBindings(views.NewCheckBinding().SetSlot(literal(shorthandSlot)).SetCredentialSecretID(secret.Raw()))
	}
	if isKnown {
		g := graphOf(check, d != toSend)
		if d != toValidate {
			retime(g.nodes[:1], fitting(values, g.nodes, g.edges))
		}
		result.SetNodes(g.nodes...).SetEdges(g.edges...)
	}
	return result.Record()
}

// assumingKnown gives a shorthand's agent and secret a value while they have none, since no verdict hangs on which.
func assumingKnown(values family.Record) family.Record {
	shorthand, found := shorthandIn(views.DeclarativeCheckOf(values))
	if !found || !shorthand.IsKnown() || shorthand.IsFullyKnown() {
		return values
	}
	http := views.NewHTTPShorthand()
	for _, name := range family.Names(http.AgentID(), http.CredentialSecretID()) {
		if family.Unknown(shorthand.Record()[name]) {
			shorthand.Record()[name] = literal(uuid.Nil.String())
		}
	}
	return records.Merged(values, family.Record{shorthand.Attribute().Name: shorthand.Raw()})
}

// WithoutImplied drops the arguments that Abridge has left null, which export would take for damage.
func WithoutImplied(values family.Record) family.Record {
	check := views.DeclarativeCheckOf(values)
	for _, argument := range graphParts(check) {
		if _, found := shorthandIn(check); found && argument.IsNull() {
			delete(values, argument.Attribute().Name)
		}
	}
	return values
}
