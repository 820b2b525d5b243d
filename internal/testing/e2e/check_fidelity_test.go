package e2e

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/clitest"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/emulator"
)

// editJSON changes one field of a stored object as text.
func editJSON(server *emulator.Server, collection emulator.Collection, key, field string, replacements ...string) {
	stored, _ := server.Object(collection, key)
	server.Edit(collection, key, object{field: json.RawMessage(strings.NewReplacer(replacements...).Replace(family.Document(stored[field])))})
}

func holdsJSON(t *testing.T, server *emulator.Server, slug string, pieces ...string) {
	t.Helper()
	stored, _ := server.Object(emulator.Checks, slug)
	for _, piece := range pieces {
		if !strings.Contains(family.Document(stored), piece) {
			t.Errorf("want %s in %s", piece, family.Document(stored))
		}
	}
}

func TestAWriteErasesNothingThatTerraformCannotSee(t *testing.T) {
	t.Parallel()
	server := clitest.Server(t, emulator.Options{SkipContractCheck: true})
	w := clitest.NewWorkspace(t, server)
	configure := func(host, name string) {
		w.Configure(clitest.Block("declarative_check", "shop", `slug = "shop"`, `name = "`+name+`"`, `nodes = [{ id = "out", alert_output = {} }, { id = "probe",
			http_request = { url = "https://`+host+`", headers = { "X-Api-Version" = 2 }, expected_statuses = [401] } }]`) +
			clitest.Block("authorization_settings", "sso", `role_mappings = [{ source = "email_domain", value = "`+host+`", role = "viewer" }]`))
	}
	server.Configure(func(b *emulator.Behavior) { b.LaterCheckKey = "retries" })
	configure("a.example.com", "Shop")
	w.Apply().Succeeds()
	editJSON(server, emulator.Checks, "shop", "nodes", `:"2"`, `:2`, `[401]`, `["401"]`)
	configure("b.example.com", "Shop")
	w.Run("plan", "-out=tfplan").Succeeds("2 to change", `-> "https://b.example.com" # (2 unchanged attributes hidden)`)

	editJSON(server, emulator.Checks, "shop", "nodes", `"url":`, `"retries":3,"url":`)
	editJSON(server, emulator.AuthorizationSettings, "", "role_mappings", `"role":`, `"until":"2031","role":`)
	server.ResetRequests()
	for _, command := range [][]string{{"apply", "tfplan"}, {"plan"}} {
		w.Run(command...).Fails("would erase", "nodes[1].http_request.retries", "role_mappings[0].until", "ignore_changes")
	}
	if writes := clitest.Writes(server); len(writes) > 0 {
		t.Errorf("the refused apply sent %+v", writes)
	}
	configure("a.example.com", "Renamed")
	w.Apply().Succeeds("1 changed")
	holdsJSON(t, server, "shop", `"retries":3`, `"X-Api-Version":2`, "Renamed")

	editJSON(server, emulator.Checks, "shop", "nodes", `"retries":3,`, "")
	editJSON(server, emulator.AuthorizationSettings, "", "role_mappings", `"2031"`, "null")
	configure("b.example.com", "Renamed")
	w.Apply().Succeeds("2 changed")
	holdsJSON(t, server, "shop", "b.example.com", `"X-Api-Version":"2"`, `"expected_statuses":[401]`)
}

func TestACheckKeepsItsTextAndItsFractions(t *testing.T) {
	t.Parallel()
	server := clitest.Server(t)
	w := clitest.NewWorkspace(t, server)
	configure := func(key string, edges ...string) {
		w.Configure(checkBlock("shop", `accepted_findings = ["*"]`, `inputs = [{ key = "`+key+`", type = "number", min = 0.1, max = 99.9, default = "1.10" }]`, `nodes = [
			{ id = "take", extract_field = { source_type = "regex", expression = " v=(\\d+) ", default = "" } },
			{ id = "limit", threshold_assert = { warn = { op = "contains", value = " 200 " }, crit = { op = "==", value = "1.10" } } },
			{ id = "table", decision_table = { rules = [
				{ match = { a = "2.0", b = 0.25, c = "[1, 2]\n" }, status = "down", verdict = "v" }, { match = {}, status = "healthy", verdict = "v" }] } },
			{ id = "out", alert_output = {} }]`, "edges = ["+strings.Join(edges, ", ")+"]"))
	}
	const toLimit, toOut = `{ source = "take", target = "limit" }`, `{ source = "limit", target = "out" }`
	configure("k", `{ source = "take", source_handle = "out", target = "limit" }`, toOut)
	w.Apply().Succeeds()
	holdsJSON(t, server, "shop", `"expression":" v=(\\d+) "`, `"default":""`, `"value":" 200 "`, `"value":"1.10"`, `{"a":"2.0","b":0.25,"c":[1,2]}`, `"max":99.9`)

	// The first edge loses its handle, and its ID to another.
	configure("other", toLimit, `{ id = "take-limit", source = "take", target = "table" }`, toOut)
	w.Apply().Succeeds("1 changed")
	holdsJSON(t, server, "shop", `"key":"other"`, `{"id":"take-limit-2","source":"take","source_handle":"value"`)

	editJSON(server, emulator.Checks, "shop", "edges", "take-limit-2", "drawn-in-the-editor", `"target_handle":"in"`, `"target_handle":null`)
	server.Edit(emulator.Checks, "shop", object{"ui_layout": object{"nodes": object{"out": object{"x": 103.7, "y": -0.1}}}})
	w.Apply().Succeeds("No changes")
	w.Run("destroy", "-auto-approve").Succeeds("1 destroyed")
}

func TestAnUnknownCredentialMayTurnOutNull(t *testing.T) {
	t.Parallel()
	server := clitest.Server(t)
	w, secret := clitest.NewWorkspace(t, server), clitest.NewFleet(server, 1)[0].ID
	configure := func(first, second string) {
		http := func(i string) string {
			return `http = { url = "https://shop.example.com", agent_id = "edge-1", credential_secret_id = terraform_data.late.output[` + i + `] }`
		}
		w.Configure(`resource "terraform_data" "late" { input = [` + first + ", " + second + "] }\n" + checkBlock("gains", http("0")) + checkBlock("loses", http("1")))
	}
	configure("null", `"`+secret+`"`)
	w.Apply().Succeeds("3 added")
	holdsJSON(t, server, "gains", `"credential_slots":[]`)
	configure(`"`+secret+`"`, "null")
	w.Apply().Succeeds("stays bound", "-replace", "0 destroyed")
	holdsJSON(t, server, "gains", secret, `"credential_slot":"credential"`)
	holdsJSON(t, server, "loses", `"credential_slots":[]`)
	w.Run("plan").Succeeds("No changes")
}
