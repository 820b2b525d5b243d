package codec

import (
	"encoding/json"

	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/families"
	"github.com/serviceradar/terraform-provider-serviceradar/gen/views"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring/graph"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring/paging"
)

// Rule reads an alert rule.
func Rule(values family.Record) paging.Rule {
	v := views.AlertRuleOf(values)
	root := &monitoring.Path{}
	match := readObject(root, v.Match())
	alert := readObject(root, v.Alert())
	event := readObject(root, v.Event())
	return paging.Rule{
		ID:              v.ID().Value(),
		Name:            v.Name().Value(),
		Description:     v.Description().Value(),
		Signal:          v.Signal().Value(),
		Enabled:         v.Enabled().Value(),
		Managed:         v.Managed().Value(),
		IsServersOwn:    families.AlertRule.OwnedElsewhere.Owns(values) && v.Description().Value() != paging.KeptRuleDescription,
		Match:           match.Value,
		Alert:           alert.Value,
		Event:           event.Value,
		GroupBy:         readGroupBy(v.GroupBy()),
		Priority:        v.Priority().Value(),
		Threshold:       v.Threshold().Value(),
		WindowSeconds:   v.WindowSeconds().Value(),
		BucketSeconds:   v.BucketSeconds().Value(),
		CooldownSeconds: v.CooldownSeconds().Value(),
		RenotifySeconds: v.RenotifySeconds().Value(),
		Places: paging.RulePlaces{
			Signal:    readPlace(root, v.Signal()),
			Match:     match.Place,
			Alert:     alert.Place,
			Event:     event.Place,
			GroupBy:   readPlace(root, v.GroupBy()),
			Threshold: readPlace(root, v.Threshold()),
			Cooldown:  readPlace(root, v.CooldownSeconds()),
		},
	}
}

// readGroupBy keeps a key that is empty, since no record has it.
func readGroupBy(list family.List[family.Text]) []string {
	var keys []string
	for _, key := range list.All() {
		if family.Known(key.Raw()) {
			keys = append(keys, key.Value())
		}
	}
	return keys
}

// RuleRecord writes the arguments of an alert rule.
func RuleRecord(rule paging.Rule) family.Record {
	return views.AlertRuleOf(family.Record{}).
		SetName(types.StringValue(rule.Name)).
		SetDescription(types.StringValue(rule.Description)).
		SetEnabled(types.BoolValue(rule.Enabled)).
		SetSignal(types.StringValue(rule.Signal)).
		SetMatch(ObjectText(rule.Match)).
		SetAlert(ObjectText(rule.Alert)).
		SetEvent(ObjectText(rule.Event)).
		SetGroupBy(family.TextList(rule.GroupBy...)).
		SetPriority(types.Int64Value(rule.Priority)).
		SetThreshold(types.Int64Value(rule.Threshold)).
		SetWindowSeconds(types.Int64Value(rule.WindowSeconds)).
		SetBucketSeconds(types.Int64Value(rule.BucketSeconds)).
		SetCooldownSeconds(types.Int64Value(rule.CooldownSeconds)).
		SetRenotifySeconds(types.Int64Value(rule.RenotifySeconds)).
		Record()
}

// EventRule reads an event rule.
func EventRule(values family.Record) paging.EventRule {
	v := views.EventRuleOf(values)
	root := &monitoring.Path{}
	source := readObject(root, v.Source())
	match := readObject(root, v.Match())
	event := readObject(root, v.Event())
	return paging.EventRule{
		ID:           v.ID().Value(),
		Name:         v.Name().Value(),
		SourceType:   v.SourceType().Value(),
		Enabled:      v.Enabled().Value(),
		Priority:     v.Priority().Value(),
		IsServersOwn: families.EventRule.OwnedElsewhere.Owns(values),
		Source:       source.Value,
		Match:        match.Value,
		Event:        event.Value,
		Places: paging.EventRulePlaces{
			SourceType: readPlace(root, v.SourceType()),
			Source:     source.Place,
			Match:      match.Place,
			Event:      event.Place,
		},
	}
}

// CheckAlerting reads only what a check says of its alert rules, for a caller that needs none of its graph.
func CheckAlerting(values family.Record) *graph.Alerting {
	alerting := readAlerting(&monitoring.Path{}, views.DeclarativeCheckOf(values))
	return &alerting
}

// readObject decodes a free-form argument. Text that is no JSON object counts as unknown, since nothing can be said of
// it. The attribute's validator reports that.
func readObject(parent *monitoring.Path, v family.Text) monitoring.Value[monitoring.Object] {
	object := monitoring.Value[monitoring.Object]{Place: readPlace(parent, v)}
	if !object.IsKnown() {
		return object
	}
	if err := json.Unmarshal([]byte(v.Value()), &object.Value); err != nil {
		object.Presence = monitoring.Pending
	}
	return object
}

// ObjectText is the value of a free-form argument.
func ObjectText(object monitoring.Object) types.String {
	return types.StringValue(family.Document(object))
}
