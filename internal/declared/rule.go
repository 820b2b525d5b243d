package declared

import (
	"encoding/json"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/views"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/former/monitoring"
)

// Rule returns the alert rule that a record declares. What is null or unknown is left at zero.
func Rule(record family.Record) monitoring.Rule {
	v := views.AlertRuleOf(record)
	return monitoring.Rule{
		ID: v.ID().Value(), Name: v.Name().Value(), Signal: v.Signal().Value(), Enabled: v.Enabled().Value(), Managed: v.Managed().Value(),
		Match: object(v.Match()), Alert: object(v.Alert()), Event: object(v.Event()), GroupBy: family.Texts(v.GroupBy().Raw()),
		Threshold: v.Threshold().Value(), WindowSeconds: v.WindowSeconds().Value(),
		CooldownSeconds: v.CooldownSeconds().Value(), RenotifySeconds: v.RenotifySeconds().Value(),
	}
}

// EventRuleAlerts returns the alerts that an event rule's record asks for.
func EventRuleAlerts(record family.Record) []monitoring.Alert {
	v := views.EventRuleOf(record)
	return monitoring.EventRuleForecasts(object(v.Match()), object(v.Event()))
}

func object(document family.Text) (members map[string]monitoring.Value) {
	_ = json.Unmarshal([]byte(document.Value()), &members) // the attribute's validator reports what is not an object
	return members
}
