package emulator

import (
	"testing"
	"time"
)

// outage is a check, a rule that labels its alerts, and the channels "oncall" and "manager".
type outage struct {
	harness
	rule, oncall, manager string
	seen                  int
}

func newOutage(t *testing.T) *outage {
	t.Helper()
	h := start(t, Options{})
	h.Insert(Checks, Object{"slug": "shop", "name": "Shop", "alert_policy": Object{"emit_ocsf_transition": true}})
	rule := generatedRule(&row{fields: Object{"slug": "shop"}}, Object{}, []any{"down"})
	return &outage{
		harness: h, oncall: h.AddChannel("oncall"), manager: h.AddChannel("manager"),
		rule: h.Insert(AlertRules, rule.with(Object{"alert": Object{"metadata": Object{"team": "shop"}}})),
	}
}

// policy tells "oncall" after the first delay, and "manager" after the second.
func (o *outage) policy(fields Object, delays ...int) string {
	id := o.Insert(Policies, o.valid(Policies).with(fields))
	for i, delay := range delays {
		step := o.Insert(Steps, Object{"policy_id": id, "step_number": i + 1, "delay_seconds": delay})
		o.Insert(StepChannels, Object{"step_id": step, "channel_id": []string{o.oncall, o.manager}[i]})
	}
	return id
}

func (o *outage) route(policy string, fields Object) string {
	return o.create(Routes, fields.with(Object{"escalation_policy_id": policy}))
}

// becomes and waits check the channels that were told since the last check.
func (o *outage) becomes(status string, told ...string) {
	o.t.Helper()
	o.Evaluate("shop", "singleton", status)
	o.waits(0, told...)
}

func (o *outage) waits(minutes int, told ...string) {
	o.t.Helper()
	o.Advance(time.Duration(minutes) * time.Minute)
	var got []string
	for _, message := range o.Messages()[o.seen:] {
		got = append(got, message.Channel+map[bool]string{true: " clear"}[message.AllClear])
	}
	o.seen += len(got)
	equal(o.t, got, told)
}

func TestDelivery(t *testing.T) {
	t.Parallel()
	for name, story := range map[string]func(o *outage){
		"steps, repeats and the all-clear": func(o *outage) {
			o.route(o.policy(Object{"enabled": false, "repeat_count": 1, "repeat_interval_seconds": 60}, 0, 900), nil)
			o.Edit(AlertRules, o.rule, Object{"renotify_seconds": 600})
			o.becomes("down", "oncall")
			o.waits(14)
			o.waits(2, "manager")
			o.waits(8)
			o.waits(2, "oncall")
			o.waits(120, "manager")
			o.becomes("healthy", "oncall clear", "manager clear")
			equal(o.t, o.stored(Channels, o.oncall).Text("health"), "healthy")
		},
		"a route made after the first minute is too late": func(o *outage) {
			o.becomes("down")
			o.waits(2)
			o.AddRoute("late", nil, o.oncall)
			o.waits(60)
			o.becomes("healthy")
		},
		"a delayed first step tells nobody": func(o *outage) {
			o.route(o.policy(nil, 120), nil)
			o.becomes("down")
			o.waits(60)
		},
		"the first route that matches ends the search": func(o *outage) {
			o.route(o.policy(nil, 0), Object{"enabled": false})
			o.AddRoute("other team", Object{"alert.metadata.team": "Shop"}, o.oncall)
			o.Edit(Routes, o.AddRoute("copy", Object{"alert.metadata.team": "shop"}, o.manager), Object{"continue": true})
			o.AddRoute("nobody", nil)
			last := o.AddRoute("last", nil, o.oncall)
			o.becomes("down", "manager")
			o.Edit(Routes, last, Object{"priority": 1})
			o.waits(1, "oncall")
		},
		"a new policy pages nobody again, but a new delay or route does": func(o *outage) {
			route := o.route(o.policy(nil, 0, 60), nil)
			o.becomes("down", "oncall")
			o.waits(2, "manager")
			o.patch(Routes, route, Object{"escalation_policy_id": o.policy(nil, 0, 60)}).expect(200)
			o.waits(10)
			o.patch(Routes, route, Object{"escalation_policy_id": o.policy(nil, 0, 120)}).expect(200)
			o.waits(1, "manager")
			o.route(o.policy(nil, 0), Object{"priority": 1})
			o.waits(1, "oncall")
		},
		"a cooldown swallows the all-clear, and the next page": func(o *outage) {
			o.Edit(AlertRules, o.rule, Object{"cooldown_seconds": 300})
			o.AddRoute("all", nil, o.oncall)
			o.becomes("down", "oncall")
			o.waits(2)
			o.becomes("healthy")
			o.waits(10)
			o.becomes("down", "oncall")
			o.waits(60)
			o.becomes("healthy", "oncall clear")
			o.becomes("down")
			o.waits(60)
		},
		"a route's throttle, by alert": func(o *outage) {
			o.route(o.policy(nil, 0), Object{"throttle_seconds": 300, "dedupe_key_template": "{{ alert.id }}"})
			o.becomes("down", "oncall")
			o.becomes("healthy")
			o.becomes("down", "oncall")
		},
		"a page that is held back is cancelled by recovery": func(o *outage) {
			o.route(o.policy(Object{"resolve_notifies": false}, 0), Object{"group_wait_seconds": 120})
			o.becomes("down")
			o.becomes("healthy")
			o.waits(5)
			o.becomes("down")
			o.waits(3, "oncall")
			o.becomes("healthy")
		},
		"acknowledging stops later steps": func(o *outage) {
			o.route(o.policy(nil, 0, 300), nil)
			o.becomes("down", "oncall")
			o.Acknowledge(o.Alerts()[0].Text("id"))
			o.waits(10)
			o.becomes("healthy", "oncall clear")
		},
		"only a channel that fails uses its fallback": func(o *outage) {
			o.AddRoute("all", nil, o.oncall)
			o.Edit(Channels, o.oncall, Object{"enabled": false, "refuses": true, "fallback_channel_id": o.manager})
			o.becomes("down")
			o.becomes("healthy")
			o.Edit(Channels, o.oncall, Object{"enabled": true})
			o.becomes("down", "manager")
			o.get(urlOf(Channels)+"?filter[name]=oncall").expect(200, `"health":"failing"`, "!refuses")
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			story(newOutage(t))
		})
	}
}
