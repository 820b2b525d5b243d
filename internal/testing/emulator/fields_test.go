package emulator

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/serviceradar/terraform-provider-serviceradar/openapi"
)

type fieldCase struct {
	collection Collection
	fields     Object
	status     int
	fragment   string
}

func (c fieldCase) String() string {
	return fmt.Sprintf("%s %.60s", c.collection, encode(c.fields))
}

func TestCreateReadsFieldsInEachFamilysWay(t *testing.T) {
	h := start(t, Options{})
	h.Configure(func(b *Behavior) { b.PlainClashes = true })
	secret, bundle := h.create(Secrets, nil), certificateFor(t, time.Hour)
	pin := "sha256:" + strings.Repeat("a", 64)
	for _, c := range []fieldCase{
		{Secrets, Object{"name": " padded\n", "description": " ", "surprise": 1}, 201, `"name":"padded"`},
		{Secrets, Object{"description": ""}, 201, `"description":null`},
		{Secrets, Object{"name": "padded"}, 422, "has already been taken"},
		{Secrets, Object{"name": nil}, 400, "invalid_request"},
		{Secrets, Object{"name": " "}, 422, `[{"message":"Validation error"}]`},
		{Secrets, Object{"values": Object{"api_token": 1}}, 400, "invalid_request"},
		{Rules, nil, 201, `"priority":100`},
		{Rules, Object{"priority": nil}, 201, `"priority":100`},
		{Rules, Object{"allowed_ports": []int{443, 22}}, 201, "[443,22]"},
		{Rules, Object{"secret_id": strings.ToUpper(secret)}, 201, secret},
		{Rules, Object{"secret_id": unknownID}, 422, `"field":"secret_id"`},
		{Rules, Object{"secret_id": "awx"}, 400, "secret_id"},
		{Rules, Object{"scope_type": nil}, 400, "scope_type"},
		{Rules, Object{"scope_type": "site"}, 400, "scope_type"},
		{Rules, Object{"purpose": nil}, 422, "Validation error"},
		{Rules, Object{"priority": -1}, 422, "%{min}"},
		{Rules, Object{"priority": "first"}, 400, "priority"},
		{Rules, Object{"allowed_ports": []int{65536}}, 422, "allowed_ports"},
		{Rules, Object{"target_query": "in:devices\n  name:\"a b\"\n"}, 201, `name:\"a b\""`},
		{Rules, Object{"target_query": "in:logs"}, 422, "target_query"},
		{Rules, Object{"target_query": `in:devices name:"a`}, 422, "target_query"},
		{Rules, Object{"ca_bundle_pem": bundle + bundle}, 201, `END CERTIFICATE-----"`},
		{Rules, Object{"ca_bundle_pem": "text"}, 422, "ca_bundle_pem"},
		{Rules, Object{"ca_bundle_pem": bundle + strings.ReplaceAll(bundle, "CERTIFICATE", "PUBLIC KEY")}, 422, "ca_bundle_pem"},
		{Rules, Object{"ca_bundle_pem": certificateFor(t, -time.Hour)}, 422, "expired"},
		{Rules, Object{"ca_bundle_pem": bundle, "server_cert_fingerprint": pin}, 422, "combined"},
		{Rules, Object{"server_cert_fingerprint": strings.ToUpper(pin)}, 422, "server_cert_fingerprint"},
		{Rules, Object{"metadata": Object{"ratio": []float64{0.5}}}, 400, "invalid_idempotent_request"},
		{Controllers, Object{"base_url": "anything", "agent_id": "any agent"}, 201, `"status":"unknown"`},
		{Controllers, Object{"catalog_sync_interval_seconds": 59}, 422, "%{min}"},
		{Controllers, Object{"callback_credential_secret_id": unknownID}, 422, "callback_credential_secret_id"},
		{Repositories, Object{"git_url": "HTTPS://git.example.com:443/a.git"}, 201, `"https://git.example.com/a.git"`},
		{Repositories, Object{"git_url": "HTTPS://git.example.com:443/a.git"}, 422, `"field":"git_url"`},
		{Repositories, Object{"git_url": "https://user@git.example.com/a"}, 400, "git_url"},
		{Repositories, Object{"credential_secret_id": nil}, 201, `"git_ref":"main"`},
		{Repositories, Object{"credential_secret_id": secret}, 400, "credential_secret_id"},
		{Repositories, Object{"name": " padded"}, 400, "name"},
		{Repositories, Object{"name": strings.Repeat("é", 128)}, 400, "name"},
		{Repositories, Object{"description": ""}, 400, "description"},
		{Repositories, Object{"git_ref": nil}, 400, "git_ref"},
		{Repositories, Object{"git_ref": "a..b"}, 400, "git_ref"},
		{Repositories, Object{"surprise": 1}, 400, "surprise"},
		{AlertRules, Object{"name": " flaps "}, 201, `"threshold":5`},
		{AlertRules, Object{"name": "flaps"}, 400, "invalid_attribute"},
		{AlertRules, Object{"priority": nil}, 201, `"priority":null`},
		{AlertRules, Object{"threshold": nil}, 400, `"code":"required"`},
		{AlertRules, Object{"threshold": 0}, 400, "invalid_attribute"},
		{AlertRules, Object{"threshold": json.Number("2.0")}, 400, "invalid_body"},
		{AlertRules, Object{"bucket_seconds": 7}, 400, "/data/attributes/bucket_seconds"},
		{EventRules, nil, 201, "!updated_at"},
		{EventRules, Object{"surprise": 1}, 400, "invalid_body"},
		{EventRules, Object{"source_type": "trace"}, 400, "invalid_body"},
		{RoleProfiles, Object{"permissions": []string{"plugins.view", "devices.view", "plugins.view"}}, 201, `["plugins.view","devices.view","plugins.view"]`},
		{RoleProfiles, Object{"permissions": "plugins.view"}, 201, `"permissions":[]`},
		{RoleProfiles, Object{"permissions": nil}, 422, "Validation error"},
		{RoleProfiles, Object{"permissions": []string{"plugins.veiw"}}, 422, "plugins.veiw"},
		{RoleProfiles, Object{"name": "Admin"}, 422, "has already been taken"},
		{PluginAssignments, Object{"enabled": "perhaps"}, 422, "is invalid"},
	} {
		t.Run(c.String(), func(t *testing.T) {
			harness{h.Server, t}.post(c.collection, c.fields).expect(c.status, c.fragment)
		})
	}
}

func TestPatchChangesOnlyWhatEachFamilyAllows(t *testing.T) {
	server := start(t, Options{}).Server
	for _, c := range []fieldCase{
		{Secrets, Object{"description": nil}, 200, `"description":null`},
		{Secrets, Object{"provider": "snmp", "values": Object{}}, 200, `"provider":"awx"`},
		{Rules, Object{"name": nil, "priority": 7}, 200, `"description":"note"`},
		{Rules, Object{"description": nil}, 200, `"description":null`},
		{Rules, Object{"name": ""}, 422, "Validation error"},
		{Rules, Object{"metadata": Object{"ratio": 0.5}}, 200, `{"ratio":0.5}`},
		{Controllers, Object{"description": nil}, 200, `"description":"note"`},
		{Controllers, Object{"description": ""}, 200, `"description":null`},
		{Controllers, Object{"sync_credential_secret_id": nil}, 200, `!"sync_credential_secret_id":null`},
		{Repositories, Object{"description": nil}, 200, `"description":null`},
		{Repositories, Object{"name": nil}, 400, "name"},
		{AlertRules, Object{"bucket_seconds": 7}, 200, `"bucket_seconds":7`},
		{AlertRules, Object{"match": nil}, 200, `"match":null`},
		{RoleProfiles, Object{"description": nil, "permissions": nil}, 200, `"description":"note"`},
		{RoleProfiles, Object{"description": ""}, 200, `"description":null`},
	} {
		t.Run(c.String(), func(t *testing.T) {
			h := harness{server, t}
			h.patch(c.collection, h.create(c.collection, Object{"description": "note"}), c.fields).expect(c.status, c.fragment)
		})
	}
}

func TestPatchOfAnAlertRuleSkipsItsRangeChecks(t *testing.T) {
	h := start(t, Options{SkipContractCheck: true})
	h.patch(AlertRules, h.create(AlertRules, nil), Object{"threshold": 0}).expect(200, `"threshold":0`)
}

func TestFieldsAddedToTheContractNeedNoCode(t *testing.T) {
	contract := bytes.Replace(openapi.Contract, []byte("properties: &controller-fields\n"),
		[]byte("properties: &controller-fields\n        retries: {type: integer, maximum: 9, default: 2}\n"), 1)
	contract = bytes.Replace(contract, []byte("        awx_version:"),
		[]byte("        license: {type: string, nullable: true}\n        awx_version:"), 1)
	h := start(t, Options{Contract: contract})

	id := h.post(Controllers, Object{"license": "ignored"}).expect(201, `"retries":2`, `"license":null`).object().Text("id")
	h.patch(Controllers, id, Object{"retries": 5}).expect(200, `"retries":5`)
	h.patch(Controllers, id, Object{"retries": 10}).expect(422, "retries")
}
