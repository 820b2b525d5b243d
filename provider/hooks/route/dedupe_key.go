package route

import (
	"context"
	"fmt"

	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/views"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/catalog"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/codec"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring/paging"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/remote"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/lifecycle"
)

// dedupeKey plans the dedupe_key_template of a route that leaves it out, and says what a change of the key sends again.
type dedupeKey struct{ lifecycle.Base }

// Plan implements lifecycle.Overlay.
func (dedupeKey) Plan(_ context.Context, c *lifecycle.Change) {
	if !c.Destroys() && family.Null(routeOf(c.Config).DedupeKeyTemplate().Raw()) {
		planned := routeOf(c.Planned)
		planned.SetDedupeKeyTemplate(defaultKey(planned))
	}
}

// defaultKey is the server's for a route that throttles or groups, since those act only on alerts that share a key.
func defaultKey(route views.NotificationRoute) types.String {
	throttle := route.ThrottleSeconds()
	interval := route.GroupIntervalSeconds()
	switch {
	case throttle.Value() > 0 || interval.Value() > 0:
		return literal("")
	case throttle.IsUnknown() || interval.IsUnknown():
		return types.StringUnknown()
	}
	return literal(paging.AlertKey)
}

func hasDefaultKey(route views.NotificationRoute) bool {
	key := route.DedupeKeyTemplate()
	return key.Attribute().Same(key.Raw(), defaultKey(route))
}

// spellServersKey writes "" for a route that has no template, since null would stand for the default.
func spellServersKey(route views.NotificationRoute) {
	if family.Null(route.DedupeKeyTemplate().Raw()) {
		route.SetDedupeKeyTemplate(literal(""))
	}
}

// adoptKey keeps the server's key through -generate-config-out. Every CLI writes null there in place of "", which would
// change the key. It does write a space, and that means the same as "".
func adoptKey(route views.NotificationRoute) {
	if route.DedupeKeyTemplate().Value() == "" && !hasDefaultKey(route) {
		route.SetDedupeKeyTemplate(literal(" "))
	}
}

// Review warns of a changed key, because the server knows what it has sent only by that key.
func (dedupeKey) Review(ctx context.Context, c *lifecycle.Change) {
	key := routeOf(c.Planned).DedupeKeyTemplate()
	if !c.Updates() || !c.Touches(key) || c.Diags.HasError() || c.Store.HasWritten() {
		return
	}
	count, err := countOpenAlerts(ctx, c.Store, codec.Route(c.Planned))
	if err == nil && count == 0 {
		return
	}
	open := fmt.Sprintf("Open alerts that this route takes: %d.", count)
	if err != nil {
		open = fmt.Sprintf("The open alerts could not be read, so they are not counted: %v", err)
	}
	summary := fmt.Sprintf("This plan changes the dedupe key of %s", c.Subject(c.Prior))
	if key.IsUnknown() {
		summary = fmt.Sprintf("This plan may change the dedupe key of %s", c.Subject(c.Prior))
	}
	c.Diags.AddAttributeWarning(key.At(), summary,
		"ServiceRadar then sends every overdue step of the route's open alerts again. "+open+"\n\n"+keyRemedy(routeOf(c.Prior)))
}

func keyRemedy(prior views.NotificationRoute) string {
	switch prior.DedupeKeyTemplate().Value() {
	case "":
		return `Apply once they are resolved, or keep the key with dedupe_key_template = "".`
	case paging.AlertKey:
		return fmt.Sprintf("Apply once they are resolved, or keep the key with dedupe_key_template = %q.", paging.AlertKey)
	}
	return "Apply once they are resolved, or keep dedupe_key_template as it was."
}

// countOpenAlerts counts the open alerts that a route of a plan takes, among the server's other routes.
func countOpenAlerts(ctx context.Context, store *remote.Store, route paging.Route) (int, error) {
	alerts, err := catalog.OpenAlertsOnce(ctx, store)
	if err != nil || len(alerts) == 0 {
		return 0, err
	}
	routing, err := catalog.RoutingOnce(ctx, store)
	if err != nil {
		return 0, err
	}
	routing = routing.WithRoute(route)
	count := 0
	for _, open := range alerts {
		if routing.MayTake(route.ID, open.Alert) {
			count++
		}
	}
	return count, nil
}
