package emulator

import (
	"slices"
	"strings"
	"time"
)

// deliveryFilter starts each filter[deliveries][FIELD], as resourceFilter reads it.
const deliveryFilter = "deliveries]["

// takeDeliveryFilter moves the conditions on deliveries out of a filter.
func takeDeliveryFilter(wanted filter) map[string]string {
	conditions := map[string]string{}
	for name, values := range wanted {
		if field, isOnDeliveries := strings.CutPrefix(name, deliveryFilter); isOnDeliveries {
			conditions[field] = values[0]
			delete(wanted, name)
		}
	}
	return conditions
}

// routesWithDelivery holds every condition to one and the same delivery. An account that may not view them finds none.
func (c *call) routesWithDelivery(conditions map[string]string) map[string]bool {
	const kept = 30 * 24 * time.Hour
	routes := map[string]bool{}
	if c.caller == nil || !slices.Contains(c.caller.owner.Permissions, "notifications.deliveries.view") {
		return routes
	}
	for _, d := range c.server.db.deliveries {
		fields := map[string]string{
			"alert_id": d.alertID, "channel_id": d.channelID, "state": string(d.state), "is_test": "false",
			"lifecycle_reason": d.lifecycle(), "suppression_reason": d.suppression,
		}
		passes := c.server.clock.now().Sub(d.at) < kept
		for field, value := range conditions {
			passes = passes && fields[field] == value
		}
		routes[d.routeID] = routes[d.routeID] || passes
	}
	return routes
}

func (d delivery) lifecycle() string {
	switch {
	case d.allClear:
		return "resolve"
	case d.step > 1:
		return "escalate"
	}
	return "fire"
}
