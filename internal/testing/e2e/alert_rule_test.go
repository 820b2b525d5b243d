package e2e

import (
	"fmt"
	"strings"
	"testing"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring/paging"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/clitest"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/emulator"
)

func TestBucketMustDivideWindow(t *testing.T) {
	t.Parallel()
	server := clitest.Server(t)
	w := clitest.NewWorkspace(t, server)
	rule := clitest.AlertRule
	w.Configure(rule("both", "bucket_seconds = 7", "window_seconds = 100") + rule("bucket", "bucket_seconds = 45") + rule("window", "window_seconds = 90") +
		rule("zero", "bucket_seconds = 0") + rule("fine", "bucket_seconds = 30", "window_seconds = 90") +
		rule("later", "bucket_seconds = 11", "window_seconds = var.window") + `variable "window" { default = 100 }`)
	w.Run("validate").Fails(
		"bucket_seconds (7) must divide window_seconds (100)", "bucket_seconds (45) must divide window_seconds (600)",
		"bucket_seconds (60) must divide window_seconds (90)", "must be at least 1, and is 0",
	).WithoutValues("bucket_seconds (30)", "bucket_seconds (11)") // the phrases above hold the wording

	w.Configure(rule("later", "bucket_seconds = 11", "window_seconds = var.window") + `variable "window" { default = 100 }`)
	w.Apply().Fails("bucket_seconds (11) must divide window_seconds (100)")
	nothingWasWritten(t, server)
}

func TestImportingAnAlertRuleThatSomethingElseOwnsWarns(t *testing.T) {
	t.Parallel()
	server := clitest.Server(t)
	w, config := clitest.NewWorkspace(t, server), ""
	for label, fields := range map[string]emulator.Object{
		"seeded": {"name": "seeded", "managed": true}, "contributed": {"name": "contributed", "plugin_package_id": unknownUUID},
		"declared": {"name": "declarative_check:disk"}, "ours": {"name": "ours"},
	} {
		fields["signal"], fields["match"], fields["group_by"] = "event", emulator.Object{"service_name": "lab"}, []string{}
		config += importInto("serviceradar_alert_rule."+label, server.Insert(emulator.AlertRules, fields)) +
			clitest.AlertRule(label, fmt.Sprintf("name = %q", fields["name"]))
	}
	w.Configure(config)
	const owns = "Something else owns alert rule "
	w.Apply().Succeeds(owns+`"seeded"`, owns+`"contributed"`, owns+`"declarative_check:disk"`, "4 imported, 0 added, 0 changed").Withoutf("Something else owns %s", `alert rule "ours"`)
	w.Settled().Withoutf("Something else owns %s", "alert rule")
	nothingWasWritten(t, server)
}

func TestIgnoreChangesCannotBreakTheDivision(t *testing.T) {
	t.Parallel()
	server := clitest.Server(t)
	w := clitest.NewWorkspace(t, server)
	w.Configure(clitest.AlertRule("test", `signal = "Event"`))
	w.Apply().Succeeds()
	w.Configure(clitest.AlertRule("test", "window_seconds = 90", "bucket_seconds = 30", "lifecycle { ignore_changes = [bucket_seconds] }"))
	w.Apply().Fails("bucket_seconds (60) must divide window_seconds (90)")
	clitest.Has(t, server.Objects(emulator.AlertRules)[0], emulator.Object{"window_seconds": 600, "signal": "event"})
}

func TestFindingsOfRules(t *testing.T) {
	t.Parallel()
	w := newLiveWorkspace(t)
	const syncKey, typo = "serviceradar.sync.integration_source_id", `match = jsonencode({ body_contain = "x" })`
	onCheck := `match = jsonencode({ attribute_equals = { check_slug = "shop", to_status = "down" } })`
	w.Configure(clitest.AlertRule("shop", onCheck) + clitest.EventRule("typo", typo) + clitest.AlertRule("logs", "signal = null"))
	w.Apply().Fails("Error: A threshold above 1", `accepted_findings = ["counts_changes"]`, "Error: Unknown key match.body_contain",
		`accepted_findings = ["matches_everything"]`, `Error: Signal "log"`, `accepted_findings = ["never_fires"]`)
	nothingWasWritten(t, w.server)

	accepted := clitest.AlertRule("shop", onCheck, `accepted_findings = ["counts_changes"]`) + clitest.EventRule("typo", typo, `accepted_findings = ["*"]`)
	w.Configure(accepted + clitest.AlertRule("logs", "signal = null", "enabled = false"))
	w.Apply().Succeeds("3 added", `Warning: Signal "log"`).Without("A threshold above 1", "Unknown key")
	clitest.Has(t, w.object(emulator.AlertRules, "shop"), emulator.Object{"threshold": 5, "group_by": []string{}})
	w.Configure(accepted + clitest.AlertRule("logs", "signal = null"))
	w.Apply().Fails(`Error: Signal "log"`)
	clitest.Has(t, w.object(emulator.AlertRules, "logs"), emulator.Object{"enabled": false})

	// Both rules have their finding already. The second is as an earlier release left a rule without group_by.
	w.server.Edit(emulator.AlertRules, w.id(emulator.AlertRules, "logs"), emulator.Object{"enabled": true, "group_by": []string{syncKey}})
	w.Configure(clitest.AlertRule("shop", onCheck, "priority = 7") + clitest.EventRule("typo", typo, `accepted_findings = ["*"]`) + clitest.AlertRule("logs", "signal = null"))
	w.Apply().Succeeds("2 changed", "Warning: A threshold above 1", `Warning: Signal "log"`, `- "`+syncKey+`"`)
	clitest.Has(t, w.object(emulator.AlertRules, "shop"), emulator.Object{"priority": 7})
	clitest.Has(t, w.object(emulator.AlertRules, "logs"), emulator.Object{"group_by": []string{}})

	w.server.Insert(emulator.AlertRules, emulator.Object{"name": "bare"})
	everything := w.server.AddRoute("everything", nil, w.server.AddChannel("on-call"))
	w.server.Edit(emulator.Routes, everything, emulator.Object{"dedupe_key_template": paging.AlertKey})
	w.server.ResetRequests()
	adopter := clitest.NewWorkspace(t, w.server)
	adopter.Exec(clitest.Binary(), "export", "-out", adopter.Dir).Succeeds()
	if text := adopter.Read("alert_rules.tf"); !strings.Contains(text, syncKey) || !strings.Contains(text, `"counts_changes"`) {
		t.Errorf("the export holds:\n%s", text)
	}
	adopter.Apply().Succeeds("imported, 0 added, 0 changed, 0 destroyed").Without("If this is meant")
	state := adopter.State()
	for address, codes := range map[string][]string{
		"alert_rule.shop": {"counts_changes"}, "event_rule.typo": {"matches_everything"}, "alert_rule.bare": {"drops_records", "never_fires", "never_matches"},
	} {
		clitest.Has(t, state["serviceradar_"+address], emulator.Object{"accepted_findings": codes})
	}
	nothingWasWritten(t, w.server)
}
