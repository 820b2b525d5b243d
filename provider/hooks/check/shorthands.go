package check

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/views"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/codec"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/lifecycle"
)

func hasShorthand(check views.DeclarativeCheck) bool {
	_, found := codec.ShorthandIn(check)
	return found
}

// graphArguments are those that every shorthand implies.
func graphArguments(check views.DeclarativeCheck) []family.Viewer {
	return []family.Viewer{check.Nodes(), check.Edges()}
}

// credentialArguments are those that a shorthand with a secret implies too.
func credentialArguments(check views.DeclarativeCheck) []family.Viewer {
	return []family.Viewer{check.CredentialSlots(), check.CredentialBindings()}
}

// impliedArguments are all that a shorthand can imply.
func impliedArguments(check views.DeclarativeCheck) []family.Viewer {
	return append(graphArguments(check), credentialArguments(check)...)
}

// shorthands keeps what a shorthand implies out of the plan and of state.
type shorthands struct{ lifecycle.Base }

// Validate demands `nodes` or exactly one shorthand. A value that is not known yet may turn out to be null.
func (shorthands) Validate(c *lifecycle.Change) {
	config := views.DeclarativeCheckOf(c.Config)
	exclusive := codec.GraphForms(config)
	shorthand, found := codec.ShorthandIn(config)
	if !found && config.Nodes().IsNull() {
		c.Diags.AddError("The check has no graph", "Give exactly one of "+strings.Join(family.Names(exclusive...), ", ")+".")
	}
	if !found || shorthand.IsUnknown() {
		return
	}
	exclusive = append(exclusive, config.Edges())
	secret := config.HTTP().CredentialSecretID()
	kind := config.HTTP().CredentialKind()
	if !secret.IsNull() {
		exclusive = append(exclusive, credentialArguments(config)...)
	} else if kind.IsKnown() {
		c.Diags.AddAttributeError(kind.At(), "No secret to send", fmt.Sprintf("Set %s too, or leave %s out.", secret.Name(), kind.Name()))
	}
	for _, other := range exclusive {
		if other.IsKnown() && other.Attribute() != shorthand.Attribute() {
			c.Diags.AddAttributeError(other.At(), "Conflicting arguments",
				fmt.Sprintf("The shorthand %s plans the whole graph, so leave %s out, or write the graph by hand.", shorthand.At(), other.At()))
		}
	}
}

// Plan implements lifecycle.Overlay.
func (shorthands) Plan(_ context.Context, c *lifecycle.Change) {
	if c.Destroys() {
		return
	}
	views.DeclarativeCheckOf(c.Planned).SetGraphDrift(types.StringNull())
	config := views.DeclarativeCheckOf(c.Config)
	if !hasShorthand(config) {
		return
	}
	for _, argument := range impliedArguments(config) {
		a := argument.Attribute()
		stateHasDefault := a.Default != nil && a.Default.Equal(c.Prior[a.Name])
		if family.Null(c.Config[a.Name]) && !stateHasDefault {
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
	arguments := slices.Concat(impliedArguments(planned), codec.GraphForms(planned), []family.Viewer{planned.GraphDrift()})
	for _, name := range family.Names(arguments...) {
		c.State[name] = c.Planned[name]
	}
}
