package emulator

import (
	"encoding/json"
	"net/http"
	"strings"
	"testing"
)

func TestRoutes(t *testing.T) {
	t.Parallel()
	h := start(t, Options{})
	id := h.create(Routes, Object{"name": " Shop ", "priority": "7"})
	h.AddRoute("Other", nil)
	h.get(urlOf(Routes)+"?filter[id]="+id).expect(200, `"name":"Shop"`, `"priority":7`, `"match_expression":{}`, `"schedule":{"links"`, "!Other")
	h.get(urlOf(Routes)+"?page[limit]=1").expect(200, "Shop", "Other", "!next")
	equal(t, h.get(urlOf(Routes) + "?sort=priority,id").object().children("data")[0].Text("id"), id)
	h.get(urlOf(Routes)+"?filter[priority]=high").expect(400, "something_went_wrong")
	h.get(urlOf(Routes)+"?filter[colour]=red").expect(400, "something_went_wrong")
	h.get(urlOf(Routes)+"?include=schedule").expect(400, "invalid_includes")
	h.get(urlOf(Routes, id)).expect(404)
	h.delete(Routes, id).expect(404)

	h.post(Routes, Object{"name": "Shop"}).expect(400, "already been taken")
	h.post(Routes, Object{"name": nil}).expect(400, "invalid_body")
	h.post(Routes, Object{"escalation_policy_id": unknownID}).expect(400, "does not exist")
	h.post(Routes, Object{"schedule_id": unknownID}).expect(400, "does not exist")
	h.patch(Routes, id, Object{"throttle_seconds": -1}).expect(400, "invalid_attribute")
	h.patch(Routes, id, Object{"enabled": false}).expect(400, "invalid_body")
	h.patch(Routes, unknownID, Object{}).expect(404, "not_found")
	h.patch(Routes, id, Object{"name": "Parked", "match_expression": Object{"not": Object{}}}).expect(200, `{"not":{}}`)
	h.Edit(Routes, id, Object{"enabled": false})
	h.send(http.MethodPatch, urlOf(Routes, id, "enable"), h.enveloped(Routes, id, Object{})).expect(200, `"enabled":true`)

	operator, viewer := h.as(Account{Role: "operator"}), h.as(Account{Role: "viewer"})
	h.get(urlOf(Routes), operator...).expect(200, "Parked")
	h.get(urlOf(Routes), viewer...).expect(200, `"data":[]`)
	h.post(Routes, nil, operator...).expect(403)
	h.post(StepChannels, nil, operator...).expect(403)
	h.patch(Routes, id, Object{}, operator...).expect(403)
	h.patch(Routes, id, Object{}, viewer...).expect(404)

	h.Configure(func(b *Behavior) { b.Missing = Notifications })
	for _, c := range Notifications {
		h.get(urlOf(c)).expect(404)
		h.post(c, nil).expect(404)
	}
}

func TestPoliciesStepsAndLinks(t *testing.T) {
	t.Parallel()
	h := start(t, Options{})
	h.Insert(AlertRules, Object{"name": "slow", "renotify_seconds": 600})
	h.Insert(AlertRules, Object{"name": "off", "renotify_seconds": 900, "enabled": false})
	h.post(Policies, Object{"repeat_count": 1}).expect(400, "is required when")
	h.post(Policies, Object{"repeat_count": 1, "repeat_interval_seconds": 599}).expect(400, "must be at least 600 seconds")
	policy := h.create(Policies, Object{"repeat_count": 1, "repeat_interval_seconds": 600})

	first, second := h.create(Steps, Object{"policy_id": policy, "step_number": 1}), h.create(Steps, Object{"policy_id": policy, "step_number": 3})
	h.post(Steps, Object{"policy_id": policy, "step_number": 1}).expect(400, "attributes/policy_id", "already been taken")
	h.post(Steps, Object{"policy_id": unknownID, "step_number": 1}).expect(400, "does not exist")

	channel := h.AddChannel("pager")
	h.get(urlOf(Channels)).expect(200, WebhookSecret, `"metadata":{}`, `"health":"unknown"`, `"enabled":true`)
	link := Object{"step_id": first, "channel_id": channel}
	id := h.create(StepChannels, link)
	equal(t, h.create(StepChannels, link), id)
	h.post(StepChannels, link.with(Object{"channel_id": unknownID})).expect(400, "does not exist")
	told := urlOf(Steps) + "?filter[step_channels][channel_id]=" + channel + "&filter[policy_id]=" + policy
	h.get(told).expect(200, first, "!"+second, "if_unacknowledged")

	h.Configure(func(b *Behavior) { b.HiddenLinks, b.FreshLinkIDs = true, true })
	h.get(told).expect(400, "something_went_wrong")
	h.post(StepChannels, link).expect(201, "!"+id)

	h.create(StepChannels, link.with(Object{"step_id": second}))
	h.Remove(Steps, first)
	equal(t, len(h.Objects(StepChannels)), 1)
	h.Remove(Channels, channel)
	equal(t, len(h.Objects(StepChannels)), 0)
	h.Remove(Policies, policy)
	equal(t, len(h.Objects(Steps)), 0)
}

func TestMatchExpressions(t *testing.T) {
	t.Parallel()
	h := start(t, Options{})
	nested := func(levels int) string {
		return strings.Repeat(`{"not":`, levels-1) + "{}" + strings.Repeat("}", levels-1)
	}
	wide := `{"any":[` + strings.Repeat("{},", 99) + "{}]}"
	for text, refusal := range map[string]string{
		nested(10): "", wide: "",
		`{"alert.title":"","alert.metadata.a-b":null}`: "",
		`{"field":"alert.title","matches":"a(?!b)"}`:   "",
		`{"field":"alert.severity","in":["high",""]}`:  "",
		nested(11):                                    "nests deeper than 10",
		`{"all":[` + wide + "," + wide + "]}":         "more than 200 predicate nodes",
		`{"all":[]}`:                                  "must list at least one expression",
		`{"any":{}}`:                                  "must be a list",
		`{"all":[{},1]}`:                              "all[1]: expected an object",
		`{"not":{},"alert.title":"a"}`:                "must be the only key",
		`{"alert.title":[]}`:                          "shorthand value for",
		`{"alert.metadata.a b":1}`:                    "is not a dotted attribute path",
		`{"device.location":"a"}`:                     "is not a matchable field",
		`{"field":"alert.title"}`:                     "needs exactly one operator",
		`{"field":"alert.title","is":1}`:              "unknown operator",
		`{"field":"alert.title","equals":1,"in":[1]}`: "carries exactly one operator",
		`{"field":"alert.title","equals":""}`:         "cannot be an empty string",
		`{"field":"alert.title","in":[]}`:             "must list at least one value",
		`{"field":"alert.title","contains":true}`:     "takes a string or a number",
		`{"field":"alert.title","exists":1}`:          "takes true or false",
		`{"field":"alert.title","matches":"("}`:       "invalid pattern",
	} {
		if got := h.post(Routes, Object{"match_expression": json.RawMessage(text)}); refusal == "" {
			got.expect(201)
		} else {
			got.expect(400, refusal, "attributes/match_expression")
		}
	}
	both := h.post(Routes, Object{"match_expression": Object{"field": "device.location"}})
	equal(t, len(both.object().children("errors")), 2)
}

func TestResultsOfAllChecksArePaged(t *testing.T) {
	t.Parallel()
	h := start(t, Options{})
	for _, slug := range []string{"first", "second", "third"} {
		h.Insert(Checks, Object{"slug": slug, "name": slug})
		h.Evaluate(slug, "singleton", "healthy")
	}
	query := Object{"query": "in:declarative_check_results", "limit": 2}
	page := h.send(http.MethodPost, "/api/query", query).expect(200, "first", "second", "!third").object()
	query["cursor"] = page.child("pagination")["next_cursor"]
	h.send(http.MethodPost, "/api/query", query).expect(200, "!second", "third", `"next_cursor":null`)
}
