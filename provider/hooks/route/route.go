// Package route holds what is particular to notification routes: nothing can delete one, and the API cannot change a policy.
package route

import (
	"context"
	"fmt"
	"maps"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/views"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/catalog"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/codec"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/findings"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/remote"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/lifecycle"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/overlay/guard"
)

var (
	routeOf = views.NotificationRouteOf
	literal = types.StringValue
)

// Hook is the hook of a notification route.
type Hook struct{ Normalizer }

// Overlays implements hooks.Hook.
func (Hook) Overlays() []lifecycle.Overlay {
	return []lifecycle.Overlay{parkWarning{}, match{}, dedupeKey{}, &policies{}, review{}, enabler{}}
}

// OnReview implements hooks.OnReview.
func (Hook) OnReview(values family.Record) ([]findings.Finding, bool) {
	return findings.OfRoute(codec.Route(values)), !isDisabled(values)
}

// enabler enables a route that was disabled in the UI.
type enabler struct{ lifecycle.Base }

// Plan implements lifecycle.Overlay.
func (enabler) Plan(_ context.Context, c *lifecycle.Change) {
	if !c.Destroys() {
		routeOf(c.Planned).SetEnabled(types.BoolValue(true))
	}
}

// BeforeWrite enables last, so that no alert meets the route as it was.
func (enabler) BeforeWrite(_ context.Context, c *lifecycle.Change, writes *[]lifecycle.Write) {
	if c.Updates() && isDisabled(c.Prior) {
		enabled := routeOf(nil).SetEnabled(types.BoolValue(true)).Record()
		*writes = append(*writes, lifecycle.Write{Operation: c.Family.Enable, Target: enabled})
	}
}

// isDisabled reports a route that someone has turned off.
func isDisabled(values family.Record) bool {
	return routeOf(values).Enabled().Raw().Equal(types.BoolValue(false))
}

// ExportSkipReason says why export leaves a route out; "" if it does not.
func (Hook) ExportSkipReason(values family.Record) string {
	if catalog.HasParkedName(values) {
		return "it was destroyed, and someone has since given it a match. Disable it in ServiceRadar, or rename it to keep it"
	}
	if isDisabled(values) {
		return "it is disabled, and an apply would enable it. Enable it in ServiceRadar first, or import it by hand"
	}
	return ""
}

// parkWarning says in a plan that a destroy parks the route.
type parkWarning struct{ lifecycle.Base }

// Review implements lifecycle.Overlay.
func (parkWarning) Review(_ context.Context, c *lifecycle.Change) {
	if object := guard.AnnouncedDestroy(c); object != nil {
		c.Diags.AddWarning("This plan parks "+c.Subject(object),
			"ServiceRadar cannot delete a route, so it will match nothing and give up its name. "+
				"Open alerts fall to the next route that takes them. The row stays in the UI for good, and so does its policy.")
	}
}

// OnDestroy parks the route. It leaves the throttle and the schedule alone, under which all-clears still go out.
func (Hook) OnDestroy(ctx context.Context, c *lifecycle.Change) error {
	route := routeOf(c.Prior)
	name := fmt.Sprintf("%s%s (%s)", catalog.ParkedPrefix, route.Name().Value(), route.ID().Value())
	parked := routeOf(nil).SetName(literal(name)).SetMatchExpression(literal(catalog.ParkedMatch)).Record()
	_, err := c.Writer.Write(ctx, c, lifecycle.Write{Operation: c.Family.Update, Call: family.Call{Values: parked}, Target: parked})
	return err
}

// OnAbsence goes by the policies, which need the same permission and outlast any route.
func (Hook) OnAbsence(ctx context.Context, store *remote.Store) (bool, error) {
	all, err := catalog.Policies(ctx, store)
	return len(all) == 0, err
}

// AfterRead leaves out what a route's short forms stand for. prior is nil for a route that is adopted.
func (Hook) AfterRead(state, held, prior family.Record) family.Record {
	route := routeOf(maps.Clone(state))
	spellServersKey(route)
	if prior == nil {
		adoptKey(route)
		adoptShortForms(route)
	} else if codec.UsesShortForm(route) {
		refreshShortForm(route, routeOf(held))
		if routeOf(prior).MatchExpression().IsNull() {
			route.SetMatchExpression(types.StringNull())
		}
	}
	return route.Record()
}

// adoptShortForms keeps an expression that is spelled in another way than the provider's, so that a configuration which
// has that spelling imports unchanged.
func adoptShortForms(route views.NotificationRoute) {
	if route.Steps().IsKnown() {
		route.SetEscalationPolicyID(types.StringNull())
	}
	short, _ := shortFormOf(route)
	if !short.IsEmpty() && family.SameJSON(short.Expression(), route.MatchExpression().Value()) {
		short.writeTo(route)
		route.SetMatchExpression(types.StringNull())
	}
}

// OmitForExport drops the default key, and the arguments that AfterRead has left null, which export would take for damage.
func (Hook) OmitForExport(values family.Record) family.Record {
	if route := routeOf(values); hasDefaultKey(route) {
		route.SetDedupeKeyTemplate(types.StringNull())
	}
	maps.DeleteFunc(values, func(_ string, value attr.Value) bool { return family.Null(value) })
	return values
}
