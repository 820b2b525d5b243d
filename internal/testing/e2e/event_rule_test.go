package e2e

import (
	"encoding/json"
	"testing"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/clitest"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/emulator"
)

func TestFreeFormObjectsAreComparedAsJSON(t *testing.T) {
	t.Parallel()
	server := clitest.Server(t)
	w := clitest.NewWorkspace(t, server)
	configure := func(lines ...string) {
		w.Configure(clitest.Block("event_rule", "test", append(lines, `name = "test"`, `accepted_findings = ["*"]`)...))
	}
	configure(`match = "[1]"`, `event = "{"`)
	w.Run("validate").Fails("Invalid value for match", "Invalid value for event", "must be a JSON object")

	configure(`match = "{ \"z\": [1.0, 2], \"a\": \"<x>\", \"big\": 9007199254740993, \"none\": null }\n"`)
	w.Apply().Succeeds()
	configure(`match = jsonencode({ a = "<x>", big = 9007199254740993, none = null, z = [1, 2] })`, `event = " { } "`)
	w.Settled()

	rule := server.Objects(emulator.EventRules)[0]
	want := emulator.Object{"a": "<x>", "big": json.Number("9007199254740993"), "none": nil, "z": []int{1, 2}}
	clitest.Has(t, rule, emulator.Object{"match": want})
	server.Edit(emulator.EventRules, rule.Text("id"), emulator.Object{
		"match": emulator.Object{"a": "<x>", "big": json.Number("9007199254740992"), "none": nil, "z": []int{1, 2}},
	})
	w.Apply().Succeeds("1 changed")
	clitest.Has(t, server.Objects(emulator.EventRules)[0], emulator.Object{"match": want})
}
