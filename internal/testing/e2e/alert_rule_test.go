package e2e

import (
	"fmt"
	"testing"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/clitest"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/emulator"
)

func TestBucketMustDivideWindow(t *testing.T) {
	t.Parallel()
	server := clitest.Server(t)
	w := clitest.NewWorkspace(t, server)
	rule := func(label string, lines ...string) string {
		return clitest.Block("alert_rule", label, append(lines, fmt.Sprintf("name = %q", label))...)
	}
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
		config += importInto("serviceradar_alert_rule."+label, server.Insert(emulator.AlertRules, fields)) +
			clitest.Block("alert_rule", label, fmt.Sprintf("name = %q", fields["name"]))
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
	w.Configure(clitest.Block("alert_rule", "test", `name = "test"`, `signal = "Event"`))
	w.Apply().Succeeds()
	w.Configure(clitest.Block("alert_rule", "test", `name = "test"`, "window_seconds = 90", "bucket_seconds = 30", "lifecycle { ignore_changes = [bucket_seconds] }"))
	w.Apply().Fails("bucket_seconds (60) must divide window_seconds (90)")
	clitest.Has(t, server.Objects(emulator.AlertRules)[0], emulator.Object{"window_seconds": 600, "signal": "event"})
}
