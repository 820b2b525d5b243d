package emulator

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"

	"github.com/getkin/kin-openapi/openapi3"
)

// WebhookSecret is in the URL of every channel that AddChannel makes. No state, log or output may hold it.
const WebhookSecret = "example-webhook-token-7f3a"

// Notifications are the collections that an older server lacks together, for Behavior.Missing.
var Notifications = []Collection{Routes, Policies, Steps, StepChannels, Channels}

// AddChannel stores a webhook channel, as the UI does, and returns its ID.
func (s *Server) AddChannel(name string) string {
	return s.Insert(Channels, Object{"name": name, "config": Object{"url": "https://hooks.example.com/" + WebhookSecret}})
}

// AddRoute stores a route as the UI does, with a policy of one step that tells the channels at once. It returns the
// route's ID. A nil match takes every alert.
func (s *Server) AddRoute(name string, match Object, channelIDs ...string) string {
	policy := s.Insert(Policies, Object{"name": name + " policy"})
	step := s.Insert(Steps, Object{"policy_id": policy, "step_number": 1})
	for _, channel := range channelIDs {
		s.Insert(StepChannels, Object{"step_id": step, "channel_id": channel})
	}
	return s.Insert(Routes, Object{"name": name, "match_expression": match.with(nil), "escalation_policy_id": policy})
}

func notificationFamily(list string, relationships ...string) *family {
	f := jsonAPIFamily()
	f.present, f.timeOrdered, f.relationships = nil, true, relationships
	f.operations = map[string]operation{list: (*call).listNotifications}
	return f
}

func routeFamily() *family {
	f := notificationFamily("listNotificationRoutes", "escalation_policy", "schedule", "deliveries")
	f.operations["enableNotificationRoute"] = (*call).enableRoute
	f.validate = func(c *call, before, after *row) *reply {
		if problems := expressionProblems(after.fields.child("match_expression")); len(problems) > 0 {
			return refuseAll("match_expression", problems)
		}
		// The API lists no schedules, so the only one known is the one that a route was given in the UI.
		if id := after.fields["schedule_id"]; id != nil && len(c.server.rowsWith(Routes, "schedule_id", fmt.Sprint(id))) == 0 {
			return jsonAPI.refuseValue("schedule_id", "does not exist")
		}
		if before != nil && before.fields["escalation_policy_id"] == after.fields["escalation_policy_id"] {
			return nil
		}
		return c.mustExist(after, "escalation_policy_id", Policies)
	}
	return f
}

func (c *call) enableRoute() *reply {
	body, refusal := c.document()
	if refusal == nil {
		_, refusal = c.acceptFields(body, requestFields(c.route))
	}
	if refusal != nil {
		return refusal
	}
	return c.enable()
}

func policyFamily() *family {
	f := notificationFamily("listEscalationPolicies", "steps")
	f.parts = map[Collection]string{Steps: "policy_id"}
	f.validate = func(c *call, _, after *row) *reply {
		const interval = "repeat_interval_seconds"
		switch floor := c.server.repeatFloor(); {
		case after.fields.integer("repeat_count") == 0:
		case after.fields[interval] == nil:
			return jsonAPI.refuseValue(interval, "is required when repeat_count is greater than zero")
		case after.fields.integer(interval) < floor:
			return jsonAPI.refuseValue(interval, fmt.Sprintf("must be at least %d seconds, the largest renotify_seconds of an enabled rule", floor))
		}
		return nil
	}
	return f
}

func (s *Server) repeatFloor() (floor int64) {
	for _, rule := range s.table(AlertRules).sorted {
		if rule.fields.flag("enabled") {
			floor = max(floor, rule.fields.integer("renotify_seconds"))
		}
	}
	return floor
}

func stepFamily() *family {
	f := notificationFamily("listEscalationSteps", "policy", "step_channels", "channels")
	f.unique = [][]string{{"policy_id", "step_number"}}
	f.parts = map[Collection]string{StepChannels: "step_id"}
	f.validate = func(c *call, _, after *row) *reply { return c.mustExist(after, "policy_id", Policies) }
	return f
}

func linkFamily() *family {
	f := notificationFamily("", "step", "channel")
	f.unique = nil
	f.operations = map[string]operation{"linkStepChannel": (*call).link}
	f.validate = func(c *call, _, after *row) *reply {
		return cmp.Or(c.mustExist(after, "step_id", Steps), c.mustExist(after, "channel_id", Channels))
	}
	return f
}

// link answers for a link that exists as if it had made it.
func (c *call) link() *reply {
	body, refusal := c.document()
	if refusal == nil {
		body, refusal = c.acceptFields(body, c.table.create)
	}
	if refusal != nil {
		return refusal
	}
	existing := c.server.linkOf(body.Text("step_id"), body.Text("channel_id"))
	if existing == nil {
		return c.create()
	}
	if c.behavior.FreshLinkIDs {
		existing = existing.with(Object{"id": c.table.newID()})
	}
	return c.show(http.StatusCreated, existing)
}

func (s *Server) linkOf(step, channel string) *row {
	for _, link := range s.table(StepChannels).sorted {
		if link.fields.Text("step_id") == step && link.fields.Text("channel_id") == channel {
			return link
		}
	}
	return nil
}

func channelFamily() *family {
	f := notificationFamily("listNotificationChannels", "provider", "fallback_channel", "fallback_for")
	f.parts = map[Collection]string{StepChannels: "channel_id"}
	f.hidden = []string{"refuses", "stalls"}
	f.initial = Object{
		"enabled": true, "health": "unknown", "provider_id": "01900000-0000-7000-8000-000000000001", "fail_closed": false,
		"execution_route": "control_plane", "max_attempts": 3, "config": Object{}, "metadata": Object{},
	}.jsonCopy()
	return f
}

func (c *call) mustExist(r *row, field string, among Collection) *reply {
	if c.server.table(among).rows[r.fields.Text(field)] == nil {
		return jsonAPI.refuseValue(field, "does not exist")
	}
	return nil
}

// notificationAttributes adds what these types do before their fields are checked.
func (c *call) notificationAttributes(data Object) (Object, *reply) {
	if len(data.child("relationships")) > 0 {
		return nil, jsonAPIRefusal(http.StatusBadRequest, "invalid_body", "takes no key", "/data/relationships")
	}
	attributes, schema := data.child("attributes"), requestFields(c.route)
	for name, value := range attributes {
		if value == nil && slices.Contains(schema.Required, name) {
			return nil, attributeRefusal("invalid_body", name, "must not be null")
		}
		if property := propertyOf(schema, name); property != nil && property.Type.Is(openapi3.TypeInteger) {
			attributes[name] = coerce(value, openapi3.TypeInteger)
		}
	}
	return attributes, nil
}

// refuseAll gives one error for each problem of a field.
func refuseAll(field string, problems []string) *reply {
	var all []Object
	for _, problem := range problems {
		all = append(all, jsonAPIProblem(http.StatusBadRequest, "invalid_attribute", problem, "/data/attributes/"+field))
	}
	return jsonAPIErrors(http.StatusBadRequest, all...)
}
