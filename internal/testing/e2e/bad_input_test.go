package e2e

import (
	"testing"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/clitest"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/emulator"
)

func TestBadInputIsNamed(t *testing.T) {
	t.Parallel()
	w := clitest.NewWorkspace(t, clitest.Server(t))
	w.Configure(clitest.Secret("test") + clitest.Rule("test", `allowed_ports = [22, 80.5]`) + `
resource "serviceradar_alert_rule" "test" {
  name           = "test"
  bucket_seconds = 600 / 7
  threshold      = 9223372036854775808
  description    = "a\u0000"
}
data "serviceradar_query" "test" {
  query    = "in:devices"
  max_rows = 2.5
}
resource "serviceradar_event_rule" "test" {
  name  = "test"
  event = "{\n\"a\": 1,\n}"
}`)
	w.Run("validate").Fails("Invalid value for bucket_seconds", "85.71428571 is not a whole number", "80.5 is not a whole number",
		"Invalid value for threshold", "Give a whole number", "2.5 is not a whole number", "NUL", "on its line 3").
		Without("bug in the provider").WithoutValues("error in the provider")

	w.Configure(clitest.Secret("test", "provider = serviceradar.other") + `
provider "serviceradar" {
  alias       = "other"
  max_retries = 1.5
}`)
	w.Run("validate").Fails("1.5 is not a whole number").WithoutValues("error in the provider")
}

func TestOddJSONSettlesAndAHiddenRuleIsDoubted(t *testing.T) {
	t.Parallel()
	server := clitest.Server(t)
	w := clitest.NewWorkspace(t, server)
	w.Write("match.json", `{"a":1,"a":"x","mark":">\u0300","cafe\u0301":1}`)
	w.Configure(`
resource "serviceradar_event_rule" "test" {
  name  = "\ufeff\ufefftest\r\r\nrule"
  match = file("match.json")
  event = jsonencode({ r = 1 / 3, aa = 1 })

  accepted_findings = ["*"]
}
data "serviceradar_event_rule" "test" { id = serviceradar_event_rule.test.id }`)
	w.Apply().Succeeds()
	w.Settled()
	clitest.Has(t, server.Objects(emulator.EventRules)[0], emulator.Object{"name": "test\nrule", "match": emulator.Object{"a": "x", "mark": ">\u0300", "cafe\u0301": 1}})
	if got := w.State()["data.serviceradar_event_rule.test"].Text("event"); got != `{"aa":1,"r":0.3333333333333333}` {
		t.Errorf("the data source has %s", got)
	}

	server.Remove(emulator.EventRules, server.Objects(emulator.EventRules)[0].Text("id"))
	for _, refresh := range []string{"-refresh=true", "-refresh=false"} {
		w.Apply("-destroy", refresh).Fails("may be hidden, not gone", "observability.rules.view", "terraform state rm")
	}
	server.SeedRules()
	w.Apply("-destroy", "-refresh=false").Succeeds("1 destroyed")
}
