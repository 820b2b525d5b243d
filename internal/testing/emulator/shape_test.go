package emulator

import (
	"bytes"
	"net/http"
	"testing"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/shapes/invented"
)

const workflows = "/api/v2/workflows"

func (h harness) sendJSON(method, path string, body any) answer {
	h.t.Helper()
	return h.send(method, path, body, "Content-Type", "application/json")
}

func TestEveryOperationOfTheContractHasABehavior(t *testing.T) {
	t.Parallel()
	for pattern, r := range start(t, Options{}).contract.routes {
		if r.perform == nil {
			t.Errorf("%s has none: add %s to its family's operations", pattern, r.Operation.OperationID)
		}
	}
}

func TestASlugKeyAnEnvelopeAndAMergingPut(t *testing.T) {
	t.Parallel()
	for _, parameter := range []string{"slug", "workflow_slug"} {
		contract := bytes.Replace(invented.Contract(), []byte("workflows/{slug}:\n    parameters: [{name: slug"),
			[]byte("workflows/{"+parameter+"}:\n    parameters: [{name: "+parameter), 1)
		h := start(t, Options{Contract: contract})
		body := Object{"slug": "nightly", "name": "Nightly", "contacts": []string{"ops"}}
		h.sendJSON(http.MethodPost, workflows, body).expect(http.StatusCreated, `{"data":{`, `"id":"`)
		h.sendJSON(http.MethodPost, workflows, body).expect(http.StatusUnprocessableEntity, `"field":"slug"`, "already been taken")
		h.sendJSON(http.MethodPut, workflows+"/nightly", Object{"description": "new"}).expect(http.StatusOK, `"name":"Nightly"`, `"description":"new"`)
		h.get(workflows+"/nightly").expect(http.StatusOK, `"contacts":["ops"]`)
		h.get(workflows).expect(http.StatusOK, `{"data":[{`, `"slug":"nightly"`, `!"contacts"`)
		h.sendJSON(http.MethodDelete, workflows+"/nightly", nil).expect(http.StatusNoContent)
		h.get(workflows + "/nightly").expect(http.StatusNotFound)
	}
}

func TestNestedFieldsAreCompletedAndChecked(t *testing.T) {
	t.Parallel()
	h := start(t, Options{Contract: invented.Contract()})
	create := func(fields string) answer {
		return h.sendJSON(http.MethodPost, workflows, `{"slug":"a","name":"A",`+fields+`}`)
	}
	for fields, want := range map[string]string{
		`"schedule":{"retry":{"attempts":10}}`:                   "schedule.retry.attempts must be less",
		`"schedule":{"retry":{"schedule":{}}}`:                   "schedule.retry.schedule.type is required",
		`"schedule":{"retry":null}`:                              "schedule.retry is invalid",
		`"steps":[{"name":"a"},{"name":"b","color":1}]`:          "steps[1].color is not a known field",
		`"steps":[{"name":"a","secret_id":"x"}]`:                 "steps[0].secret_id is invalid",
		`"steps":[{"name":"a","expected":[]}]`:                   "steps[0].expected is invalid",
		`"quotas":{"ops":{"most":0}}`:                            "quotas.ops.most must be more",
		`"nodes":[{"id":"a","kind":"icmp"}]`:                     "nodes[0].kind is invalid",
		`"nodes":[{"id":"a","kind":"dns","config":{"host":""}}]`: "nodes[0].config.host is not a known field",
	} {
		create(fields).expect(http.StatusUnprocessableEntity, want)
	}
	create(`"schedule":{"retry":{}},"quotas":{"ops":{"most":1}},"steps":[{"name":"a","params":{"any":{}}}],"nodes":[{"id":"a","kind":"tls","config":{"host":"h"}}]`).
		expect(http.StatusCreated, `"schedule":{"interval_seconds":300,"retry":{"attempts":2}}`, `"ops":{"most":1,"strict":false}`,
			`{"lane":"main","name":"a","params":{"any":{}},"type":"fetch"}`, `"config":{"host":"h","port":443}`)
}

func TestCollectionsThatLackOperations(t *testing.T) {
	t.Parallel()
	h := start(t, Options{Contract: invented.Contract()})

	h.get(urlOf(invented.PortalSettings)).expect(http.StatusOK, `{"links":[],"theme":"light"}`)
	h.send(http.MethodPut, urlOf(invented.PortalSettings), `{"theme":"dark"}`).expect(http.StatusOK, `{"links":[],"theme":"dark"}`)
	h.send(http.MethodDelete, urlOf(invented.PortalSettings), nil).expect(http.StatusNotFound)

	depot := h.send(http.MethodPost, urlOf(invented.Depots), `{"name":"a"}`).expect(http.StatusCreated, `"code":"chosen"`).object().child("data")
	h.send(http.MethodPatch, urlOf(invented.Depots, depot.Text("id")), `{"name":"b"}`).expect(http.StatusNotFound)

	for _, name := range []string{"a", "b", "c"} {
		h.Insert(invented.Couriers, Object{"id": unknownID[:35] + name, "name": name})
	}
	search := urlOf(invented.Couriers, "search")
	h.send(http.MethodPost, search, `{}`).expect(http.StatusOK, `"name":"b"`, `!"name":"c"`)
	h.send(http.MethodPost, search, `{"limit":3}`).expect(http.StatusOK, `"name":"c"`)
	h.send(http.MethodPost, search, `{"name":"c"}`).expect(http.StatusOK, `"name":"c"`, `!"name":"a"`)
}
