package shapes

import (
	"encoding/json"
	"net/http"
	"strings"
	"testing"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/clitest"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/emulator"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/shapes/invented"
)

const workflowAddress = "serviceradar_workflow.test"

func workflow(lines ...string) string {
	return clitest.Block("workflow", "test", append([]string{`slug = "nightly"`, `name = "Nightly"`}, lines...)...)
}

// everyShape is spelled as people do: with padding, other letter cases, and JSON as text.
var everyShape = []string{
	`schedule = { retry = { schedule = { type = "Doubling", name = " slow " } } }`,
	`labels = { "team.name" = "ops ", for = "all" }`,
	`quotas = { ops = { most = 3 }, dev = { most = 1, strict = true } }`,
	`steps = [
		{ name = "first\n", expected = 7, params = "{ \"b\": 1,  \"a\": [true] }" },
		{ name = "second", type = "COMPARE", expected = false, lane = "side" },
		{ name = "third", expected = jsonencode("7") },
		{ name = "fourth", expected = "up" },
	]`,
	`samples = [jsonencode({ a = 1 }), "{ \"b\": null }"]`,
	`nodes = [{ id = "probe", tls = { host = "a.example.com" } }, { id = "lookup", dns = { name = "example.com", type = "mx" } }]`,
	`contacts = ["ops"]`,
}

const everyShapeOnTheServer = `{
	"schedule": {"interval_seconds": 300, "retry": {"attempts": 2, "schedule": {"type": "doubling", "name": "slow"}}},
	"labels": {"team.name": "ops", "for": "all"},
	"quotas": {"ops": {"most": 3, "strict": false}, "dev": {"most": 1, "strict": true}},
	"steps": [
		{"name": "first", "type": "fetch", "lane": "main", "expected": 7, "params": {"a": [true], "b": 1}},
		{"name": "second", "type": "compare", "lane": "side", "expected": false},
		{"name": "third", "type": "fetch", "lane": "main", "expected": "7"},
		{"name": "fourth", "type": "fetch", "lane": "main", "expected": "up"}
	],
	"samples": [{"a": 1}, {"b": null}],
	"nodes": [
		{"id": "probe", "kind": "tls", "config": {"host": "a.example.com", "port": 443}},
		{"id": "lookup", "kind": "dns", "config": {"name": "example.com", "type": "MX"}}
	],
	"contacts": ["ops"]
}`

func TestErrorsNameThePlaceInTheTree(t *testing.T) {
	t.Parallel()
	s := newScene(t)
	s.Configure(workflow(
		`schedule = { interval_seconds = 29, retry = { schedule = { type = "random" } } }`,
		`labels = { team = "far too long" }`,
		`quotas = { ops = { most = 0 } }`,
		`steps = [{ name = "a" }, { name = " ", params = "[]", secret_id = "nobody" }]`,
		`samples = ["{}", "{"]`,
		`nodes = [{ id = "none" }, { id = "both", tls = { host = "a" }, dns = { name = "a" } }, { id = "far", tls = { host = "a", port = 65536 } }]`,
	))
	var report tfjson.ValidateOutput
	if err := json.Unmarshal([]byte(s.Run("validate", "-json").Fails().Stdout), &report); err != nil {
		t.Fatal(err)
	}
	for place, phrase := range map[string]string{
		"schedule.interval_seconds": "at least 30", "schedule.retry.schedule.type": "one of: fixed, doubling",
		"labels": "the most allowed is 8", `quotas["ops"].most`: "at least 1",
		"steps[1].name": "must not be empty", "steps[1].params": "JSON", "steps[1].secret_id": "UUID", "samples": "JSON",
		"nodes[0]": "one of", "nodes[1]": "one of", "nodes[2].tls.port": "at most 65535",
	} {
		var details []string
		for _, diagnostic := range report.Diagnostics {
			if strings.HasSuffix(diagnostic.Summary, " "+place) {
				details = append(details, diagnostic.Detail)
			}
		}
		if !strings.Contains(strings.Join(details, "\n"), phrase) {
			t.Errorf("the errors for %s are %q, want one with %q", place, details, phrase)
		}
	}
}

func TestTheLifeOfATree(t *testing.T) {
	t.Parallel()
	s := newScene(t)
	s.Configure(workflow(everyShape...))
	s.Apply().Succeeds()
	s.holds(invented.Workflows, everyShapeOnTheServer)
	s.Settled()

	// A colleague changes one member in each of three trees. Their neighbors keep the user's spelling.
	edits := strings.NewReplacer(`"attempts": 2`, `"attempts": 5`, `"expected": false`, `"expected": 0.5`, `"port": 443`, `"port": 8443`)
	s.server.Edit(invented.Workflows, "nightly", object(t, edits.Replace(everyShapeOnTheServer)))
	s.Apply("-refresh-only").Succeeds()
	clitest.Has(t, s.State()[workflowAddress], object(t, `{
		"schedule": {"retry": {"attempts": 5, "schedule": {"type": "Doubling", "name": " slow "}}},
		"labels": {"team.name": "ops ", "for": "all"},
		"steps": [
			{"name": "first\n", "expected": 7, "params": "{ \"b\": 1,  \"a\": [true] }"},
			{"name": "second", "type": "COMPARE", "lane": "side", "expected": 0.5},
			{"name": "third", "expected": "\"7\""},
			{"name": "fourth", "expected": "up"}
		],
		"samples": ["{\"a\":1}", "{ \"b\": null }"],
		"nodes": [
			{"id": "probe", "tls": {"host": "a.example.com", "port": 8443}},
			{"id": "lookup", "dns": {"name": "example.com", "type": "mx"}}
		]
	}`))
	s.Apply().Succeeds("0 added, 1 changed")
	s.holds(invented.Workflows, everyShapeOnTheServer)

	s.server.ResetRequests()
	s.Configure(workflow(append([]string{`description = "unrelated"`}, everyShape...)...))
	s.Apply().Succeeds("0 added, 1 changed").Without("known after apply")
	if writes := clitest.Writes(s.server); len(writes) != 1 || writes[0].Method != http.MethodPut || string(writes[0].Body) != `{"description":"unrelated"}` {
		t.Errorf("want one PUT of the description alone, got %+v", writes)
	}

	s.Configure(workflow(
		`schedule = { interval_seconds = 60 }`, `quotas = { dev = { most = 2 } }`, `steps = [{ name = "only" }]`,
		`nodes = [{ id = "probe", dns = { name = "example.com" } }]`,
	))
	s.Apply().Succeeds("0 added, 1 changed")
	s.holds(invented.Workflows, `{
		"description": null, "schedule": {"interval_seconds": 60}, "labels": {}, "quotas": {"dev": {"most": 2, "strict": false}},
		"steps": [{"name": "only", "type": "fetch", "lane": "main"}], "samples": [], "contacts": [],
		"nodes": [{"id": "probe", "kind": "dns", "config": {"name": "example.com"}}]
	}`)
	s.Settled()

	s.Configure(workflow(`slug = "weekly"`))
	s.Apply().Succeeds("1 added, 0 changed, 1 destroyed")
	s.holds(invented.Workflows, `{"slug": "weekly", "schedule": {"interval_seconds": 300}, "quotas": {}, "steps": [], "nodes": []}`)
}

func TestATreeIsExportedImportedAndCopied(t *testing.T) {
	t.Parallel()
	s := newScene(t)
	secret := s.server.Insert(emulator.Secrets, emulator.Object{"name": "reader", "provider": "awx", "auth_method": "bearer_token"})
	held := strings.Replace(everyShapeOnTheServer, `"name": "fourth",`, `"name": "fourth", "secret_id": "`+secret+`",`, 1)
	fields := object(t, held)
	fields["slug"], fields["name"] = "nightly", "Nightly"
	s.server.Insert(invented.Workflows, fields)

	adopted := s.exported(2)
	adopted.Run("fmt", "-check", "-diff").Succeeds()
	written := adopted.Read("workflows.tf")
	if want := clitest.ProjectFile(t, "internal/testing/shapes/testdata/workflows.tf"); written != want {
		t.Errorf("workflows.tf is\n%s\nwant\n%s", written, want)
	}

	// The list's rows lack the contacts, which the plural data source must not show as empty.
	_, block, _ := strings.Cut(written, "\nresource ")
	adopted.Write("copy.tf", "resource "+strings.ReplaceAll(block, `"nightly"`, `"copy"`)+`
		data "serviceradar_workflows" "all" {}
		output "contacts" { value = join(",", data.serviceradar_workflows.all.items[0].contacts) }`)
	adopted.Apply().Succeeds("1 added, 0 changed", `contacts = "ops"`)
	copied, _ := s.server.Object(invented.Workflows, "copy")
	clitest.Has(t, copied, object(t, held))
}

func TestInvalidNestedValuesAreExportedAsPlaceholders(t *testing.T) {
	t.Parallel()
	s := sceneOn(t, clitest.Server(t, emulator.Options{Contract: invented.Contract(), SkipContractCheck: true})) // the row breaks it on purpose
	s.server.Insert(invented.Workflows, object(t, `{
		"slug": "older", "name": "Older", "schedule": {"interval_seconds": 5, "retry": {"schedule": {"type": "random"}}},
		"labels": {"team": "far too long"}, "quotas": {"ops": {"most": 0}}, "steps": [{"name": "fine"}, {"name": "much too long a name"}],
		"nodes": [{"id": "newer", "kind": "icmp"}]
	}`))
	says(t, s.exported(1).Read("workflows.tf"), `name = "fine"`, "are placeholders",
		`ignore_changes = [labels, nodes[0], quotas.ops.most, schedule.interval_seconds, schedule.retry.schedule.type, steps[1].name]`)
}
