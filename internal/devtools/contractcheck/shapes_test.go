package contractcheck_test

import (
	"bytes"
	"strings"
	"testing"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/client"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/devtools/contractcheck"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/emulator"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/shapes/invented"
	"github.com/serviceradar/terraform-provider-serviceradar/openapi"
)

// checkInvented checks a server that holds one workflow with the given fields, and returns the report.
func checkInvented(t *testing.T, served, expected []byte, workflow emulator.Object) string {
	t.Helper()
	server, err := emulator.Start(emulator.Options{Contract: served, SkipContractCheck: true})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(server.Close)
	workflow["slug"] = "nightly"
	server.Insert(invented.Workflows, workflow)
	server.Insert(invented.Couriers, emulator.Object{"name": private})
	settings, err := client.Resolve(client.Arguments{Endpoint: server.URL, CACertificate: server.CACertificate, APIToken: server.APIToken}, "test")
	if err != nil {
		t.Fatal(err)
	}
	contract, err := openapi.Parse(t.Context(), expected)
	if err != nil {
		t.Fatal(err)
	}
	report, err := contractcheck.Check(t.Context(), client.New(settings), contract, nil)
	if err != nil || strings.Contains(report.Markdown(), private) {
		t.Fatalf("%v\n%s", err, report.Markdown())
	}
	var lines []string
	for _, finding := range report.Findings {
		lines = append(lines, finding.Place+": "+finding.Text)
	}
	return strings.Join(lines, "\n")
}

func wantFindings(t *testing.T, report string, findings ...string) {
	t.Helper()
	for _, finding := range findings {
		if !strings.Contains(report, finding) {
			t.Errorf("want %q in:\n%s", finding, report)
		}
	}
}

func TestAnswersAreFollowedToAnyDepth(t *testing.T) {
	t.Parallel()
	report := checkInvented(t, invented.Contract(), invented.Contract(), emulator.Object{
		"schedule": emulator.Object{"retry": emulator.Object{"schedule": emulator.Object{"type": "random"}}},
		"labels":   emulator.Object{private: 1},
		"quotas":   emulator.Object{private: emulator.Object{"most": 1, "burst": 2}},
		"steps":    []emulator.Object{{"name": "a", "expected": 7}, {"name": "b", "expected": []int{7}}},
		"nodes":    []emulator.Object{{"id": "a", "kind": "icmp"}, {"id": "b", "kind": "tls", "config": emulator.Object{"host": 1}}},
	})
	wantFindings(t, report,
		`Workflow.schedule.retry.schedule.type: new enum value "random"`,
		"Workflow.labels.*: the server sends integer, and the contract has string",
		`Quota: new field "burst"`,
		"StoredStep.expected: the server sends array, and the contract has boolean or number or string",
		`Workflow.nodes[].kind: new variant "icmp"`,
		"TLSNode.config.host: the server sends integer",
		"GET /api/v2/workflows/{slug}: one object", "GET /api/admin/portal-settings: one object",
		"POST /api/admin/couriers/search: 1 listed", "GET /api/admin/couriers/{id}: one object",
	)
	if strings.Contains(report, "expected: the server sends integer") {
		t.Errorf("a number is refused as an open value:\n%s", report)
	}
}

func TestPublishedVariantsAreCompared(t *testing.T) {
	t.Parallel()
	const anchor = "properties: &repository-fields\n"
	expected := bytes.Replace(invented.Contract(), []byte(anchor), []byte(anchor+`        node: {$ref: "#/components/schemas/WorkflowNode"}`+"\n"), 1)
	served := strings.NewReplacer("enum: [dns]", "enum: [icmp]", `dns: "#/`, `icmp: "#/`, "host: {type: string, minLength: 1,", "host: {type: integer,").Replace(string(expected))
	wantFindings(t, checkInvented(t, []byte(served), expected, emulator.Object{}),
		`new variant "icmp"`, `no longer accepts the variant "dns"`, `TLSNode.config.host: the published type is "integer"`)
}
