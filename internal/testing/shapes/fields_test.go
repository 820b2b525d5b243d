package shapes

import (
	"os"
	"strings"
	"testing"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/clitest"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/emulator"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/projectcopy"
)

func TestNewFieldsNeedNoGo(t *testing.T) {
	t.Parallel()
	s := newScene(t)
	configure := func(lines ...string) {
		s.Configure(clitest.Secret("test") + clitest.Rule("test", lines...) +
			`data "serviceradar_network_credential_rule" "test" { id = ` + clitest.RuleAddress + `.id }`)
	}

	configure(`site = "far too long"`, "attempts = 0", `modes = ["admin"]`)
	s.Run("validate").Fails("the most allowed is 8", "at least 1", "one of: read, write")

	configure(`site = "lab"`, "attempts = 5", "weight = 0.25", `modes = ["write", "read"]`, `labels = jsonencode({ tier = 1 })`)
	s.Apply().Succeeds()
	s.holds(emulator.Rules, `{"site": "lab", "attempts": 5, "weight": 0.25, "modes": ["read", "write"], "labels": {"tier": 1}}`)
	s.Settled()

	s.server.Edit(emulator.Rules, s.only(emulator.Rules).Text("id"), emulator.Object{"site": "annex", "attempts": 7})
	s.Apply("-refresh-only").Succeeds()
	state := s.State()
	clitest.Has(t, state[clitest.RuleAddress], emulator.Object{"site": "annex", "attempts": 7})
	clitest.Has(t, state["data."+clitest.RuleAddress], emulator.Object{"site": "annex", "attempts": 7})

	configure()
	s.Apply().Succeeds()
	s.holds(emulator.Rules, `{"site": null, "attempts": 3, "weight": null, "modes": ["read"], "labels": {}}`)
	s.Settled()
}

func TestTheReferenceHasEveryShape(t *testing.T) {
	t.Parallel()
	for page, phrases := range map[string][]string{
		"resources/network_credential_rule.md": {"Where the devices stand."},
		"resources/workflow.md": {
			"`schedule.retry.schedule`", "How the pause grows.", "`doubling`", "The most runs in a day.", "Text by key.",
			"Documents to try it on.", "The value that passes.", "`nodes.tls`", "The host to greet.", "`443`", "`nodes.dns`",
		},
		"data-sources/workflow.md":     {"How the pause grows.", "The host to greet."},
		"resources/depot.md":           {"Its short name."},
		"resources/courier.md":         {"Where they work."},
		"resources/portal_settings.md": {"Whether it comes first."},
	} {
		text, err := os.ReadFile(inCopy(t, "docs/"+page))
		if err != nil {
			t.Fatal(err)
		}
		for _, phrase := range phrases {
			says(t, string(text), phrase)
		}
	}
}

// The copy's own TestEveryAttribute sets, changes, unsets, imports and looks up each invented attribute.
func TestTheSpecificationDrivenTestsFollow(t *testing.T) {
	t.Parallel()
	families := []string{"workflow", "depot", "courier", "portal_settings"}
	output, err := projectcopy.Go(inCopy(t, ""), "test", "-v", "-count=1", "-vet=off", "-ldflags=-s -w", "./internal/testing/e2e",
		"-run", "^TestEveryAttribute$/^("+strings.Join(families, "|")+")$")
	if err != nil {
		t.Fatal(err)
	}
	for _, name := range families {
		says(t, output, "--- PASS: TestEveryAttribute/"+name+"/0")
	}
}
