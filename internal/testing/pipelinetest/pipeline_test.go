package pipelinetest

import (
	"net/http"
	"path/filepath"
	"strings"
	"testing"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/clitest"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/emulator"
)

func TestPipelineDeploysVerifiesAndFindsDrift(t *testing.T) {
	t.Parallel()
	qa := newEnvironment(t, "qa")

	qa.Inject(emulator.Fault{Path: "/health/ready", Effect: emulator.Respond(http.StatusServiceUnavailable, "text/plain", "migrating")})
	planner := qa.newJob().withMaterial()
	planned := planner.step("plan").Succeeds("waiting for readiness")
	if review := planner.Read(planner.file("plan.txt")); !strings.Contains(review, "12 to add") {
		t.Fatalf("the plan for review lacks the site's objects:\n%s", review)
	}
	if writes := clitest.Writes(qa.Server); len(writes) > 0 {
		t.Fatalf("the plan step wrote to the server: %v", writes)
	}

	applied := qa.newJob().withMaterial().withPlanOf(planner).step("apply").Succeeds("12 added", "No changes.")
	if output := planned.Output + applied.Output; strings.Count(output, "Warning:") > strings.Count(output, "Warning: Incomplete lock file") {
		t.Errorf("a whole site draws a warning:\n%s", output)
	}
	router := named(t, qa.Server, emulator.Checks, "qa qa-router").Text("slug")
	clitest.Has(t, named(t, qa.Server, emulator.AlertRules, "declarative_check:"+router), emulator.Object{
		"enabled": true, "alert": emulator.Object{"title": "qa qa-router is down", "severity": "critical", "metadata": emulator.Object{"site": "qa"}},
	})
	named(t, qa.Server, emulator.Checks, "qa 192.0.2.2")
	clitest.Has(t, qa.Objects(emulator.AuthorizationSettings)[0], emulator.Object{"role_mappings": []emulator.Object{
		{"source": "groups", "value": "qa-on-call", "role_profile_id": named(t, qa.Server, emulator.RoleProfiles, "qa on call").Text("id")},
	}})
	secret := named(t, qa.Server, emulator.Secrets, "qa AWX token").Text("id")
	if got := qa.Material(secret)["api_token"]; got != awxToken {
		t.Fatalf("the server holds the token %q", got)
	}
	refuseLeaks(t, map[string]string{
		"the saved plan":      unpack(t, filepath.Join(planner.Dir, planner.file("saved.tfplan"))),
		"the plan for review": planner.Read(planner.file("plan.txt")),
		"the jobs' logs":      planned.Output + applied.Output,
		"the state":           string(*qa.state.Load()),
	}, awxToken, qa.ClientSecret, statePassword)

	// The remaining steps are given no material.
	later := qa.newJob()
	controller := named(t, qa.Server, emulator.Controllers, "qa AWX").Text("id")
	repository := named(t, qa.Server, emulator.Repositories, "qa playbooks").Text("id")
	rule := named(t, qa.Server, emulator.Rules, "qa automation").Text("id")

	qa.Probe(controller, "unreachable")
	qa.Sync(repository, "error")
	qa.TestRule(rule, "failed")
	later.step("drift").Succeeds("No drift.")
	later.with("WAIT", "3s").step("verify").Fails(`repository "qa playbooks" has status "error"`, `controller "qa AWX" has status "unreachable"`, router, "no instances")

	qa.Probe(controller, "ok")
	qa.Sync(repository, "ok")
	for _, check := range qa.Objects(emulator.Checks) {
		qa.EvaluateOnAgent(check.Text("slug"), "singleton", "healthy")
	}
	verified := later.with("WAIT", "20s").step("verify").Succeeds("qa-chat at once", "checks, when down:", "when it fires as warning:", "No gap.", "Verified.")
	refuseLeaks(t, map[string]string{"the verify step's log": verified.Output}, emulator.WebhookSecret)

	qa.ResetRequests()
	qa.Edit(emulator.Rules, rule, emulator.Object{"tls_policy": "skip_verify"})
	byHand := qa.Insert(emulator.Repositories, emulator.Object{"name": "made by hand", "git_url": "https://git.example.com/a.git"})
	later.step("drift").Exits(2, `"skip_verify" -> "verify"`, "Drift: the server differs", byHand, "Drift: the server holds objects that no state does")

	qa.Edit(emulator.Rules, rule, emulator.Object{"tls_policy": "verify"})
	later.step("drift").Exits(4, byHand, "Unmanaged objects: 1", "Drift: the server holds objects that no state does")

	qa.Rotate(secret, map[string]string{"api_token": "set-by-hand"})
	later.step("drift").Exits(3, `"qa AWX token"`, "Drift: a secret was rotated outside Terraform", byHand)
	if writes := clitest.Writes(qa.Server); len(writes) > 0 {
		t.Fatalf("the drift step wrote to the server: %v", writes)
	}
}

func TestVerifyAndDriftAuditARootWithoutAnsibleObjects(t *testing.T) {
	t.Parallel()
	e := newEnvironment(t, "qa")
	j := e.newJob()
	j.root = "."
	j.Write("main.tf", `
terraform {
  required_providers {
    serviceradar = { source = "terraform.local/serviceradar/serviceradar" }
  }
}
variable "endpoint" { type = string }
provider "serviceradar" { endpoint = var.endpoint }
resource "serviceradar_declarative_check" "db" {
  slug = "db"
  name = "Database"
  tcp  = { host = "192.0.2.1", port = 5432, agent_id = "qa-edge-1" }
}`)
	j.step("plan").Exits(3, "1 to add", "Gaps that this plan opens: 1.")
	if table := j.Read(j.file("paging.md")); !strings.Contains(table, `| check "Database" | down | (new) | **NOBODY** |`) {
		t.Errorf("the table for review is:\n%s", table)
	}
	j.step("apply").Succeeds("1 added")
	j.step("verify").Exits(3, "GAP nobody_is_told").Without("Verified.")
	j.step("drift").Exits(5, "GAP nobody_is_told", "serviceradar_declarative_check.db", "Drift: the audit found a gap").WithoutValues("No drift.")
	e.AddRoute("everything", nil, named(t, e.Server, emulator.Channels, "qa-chat").Text("id"))
	j.step("verify").Succeeds("qa-chat at once", "Verified.")
}

func TestProductionsPlanCannotLandOnQA(t *testing.T) {
	t.Parallel()
	qa, production := newEnvironment(t, "qa"), newEnvironment(t, "production")
	planner := production.newJob().withMaterial()
	planner.step("plan").Succeeds("12 to add")

	// Everything but the plan is QA's: the endpoint, the credential and the state, which is as empty as production's.
	mixedUp := qa.newJob().withMaterial().withPlanOf(planner)
	production.ResetRequests()
	mixedUp.step("apply").Fails("variable", "endpoint", "plan").Without("Creating")
	if requests := production.Requests(); len(requests) > 0 {
		t.Fatalf("production was sent QA's credential: %v", requests)
	}

	// Without the script the CLI goes to the endpoint in the plan, whatever the environment says.
	mixedUp.with("SERVICERADAR_CA_CERTIFICATE", qa.CACertificate+production.CACertificate).
		Run("-chdir="+mixedUp.root, "apply", "saved.tfplan").Fails()
	if len(production.Requests()) == 0 || len(production.Objects(emulator.Secrets)) > 0 {
		t.Fatal("production should have been asked, and have refused QA's credential")
	}
	if requests := qa.Requests(); len(requests) > 0 {
		t.Fatalf("production's plan reached QA: %v", requests)
	}

	planner.step("apply").Succeeds("12 added", "No changes.")
	clitest.Has(t, named(t, production.Server, emulator.Repositories, "production playbooks"), emulator.Object{"git_ref": "stable"})
}
