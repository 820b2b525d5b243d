package declared

import (
	"github.com/serviceradar/terraform-provider-serviceradar/gen/views"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/former/monitoring"
)

// Route returns the notification route that a record declares. What is null or unknown is left at zero.
func Route(record family.Record) monitoring.Route {
	v := views.NotificationRouteOf(record)
	match, _ := v.MatchExpression().Sent().(monitoring.Expression)
	return monitoring.Route{
		ID: v.ID().Value(), Name: v.Name().Value(), PolicyID: v.EscalationPolicyID().Value(), Enabled: v.Enabled().Value(), Continue: v.Continue().Value(),
		Priority: v.Priority().Value(), GroupWaitSeconds: v.GroupWaitSeconds().Value(), Match: match, HasSchedule: v.ScheduleID().IsKnown(),
	}
}
