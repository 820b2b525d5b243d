package e2e

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/clitest"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/emulator"
)

const marker = "s3cr3t"

// markedEstate has a sensitive marker in every label, header, body and URL.
var markedEstate = `variable "word" { sensitive = true }
	` + shopWith(`url = "https://shop.example.com/${var.word}-path?key=${var.word}", method = "POST", body = "${var.word}-body", headers = { X-Word = "${var.word}-header" },
		expected_body = "${var.word}-expected"`, `alert_labels = { team = "${var.word}-label" }`) +
	checkBlock("hand", append(handGraph(`{ id = "probe", http_request = { url = "https://a.example.com/${var.word}-path", method = "POST", body = "${var.word}-body",
		agent_id = "edge-1", headers = { X-Word = "${var.word}-header" } } }`, `{ op = "!=", value = 200 }`), `alert_labels = { team = "${var.word}-label" }`)...) +
	routeBlock("till", `match_labels = { team = "${var.word}-match" }`)

func TestNestedSensitiveValuesAreInNoOutput(t *testing.T) {
	t.Parallel()
	w := newRouteWorkspace(t, false)
	w.Env["TF_VAR_word"] = marker
	everyCommand := func(planned ...string) {
		t.Helper()
		w.Run("plan").Succeeds(planned...).WithoutValues(marker)
		w.Run("plan", "-destroy").Succeeds().WithoutValues(marker)
		w.Apply("-refresh-only").Succeeds().WithoutValues(marker)
		w.Run("show").Succeeds().WithoutValues(marker)
		for _, command := range [][]string{{"audit"}, {"audit", "-json"}, {"unmanaged", "-state", "terraform.tfstate"}, {"check"}} {
			w.Exec(clitest.Binary(), command...).WithoutValues(marker)
		}
	}
	w.Configure(markedEstate)
	w.Apply().Succeeds("3 added").WithoutValues(marker)
	everyCommand("Nobody would be told", `the labels ["team"]`)

	// People move each value to another place, where Terraform has no mark for it.
	hand, _ := w.server.Object(emulator.Checks, "hand")
	nodes := decodedAs[[]json.RawMessage](t, family.Document(hand["nodes"]))
	slices.Reverse(nodes)
	w.server.Edit(emulator.Checks, "hand", object{"nodes": nodes})
	editJSON(w.server, emulator.Checks, "shop", "nodes", "X-Word", "X-Moved")
	editJSON(w.server, emulator.Routes, w.id(emulator.Routes, "till"), "match_expression", "team", "group")
	editJSON(w.server, emulator.AlertRules, w.id(emulator.AlertRules, "declarative_check:shop"), "alert", "critical", "info")
	everyCommand("alert differs", "3 to change")

	w.Configure(strings.ReplaceAll(markedEstate, "\n}\n", "\nlifecycle { ignore_changes = all }\n}\n"))
	w.Apply().Succeeds("1 changed").WithoutValues(marker) // the rule
	holdsJSON(t, w.server, "shop", `"X-Moved":"`+marker+`-header"`)
	w.Configure(markedEstate)
	w.Apply().Succeeds("3 changed").WithoutValues(marker)
	holdsJSON(t, w.server, "shop", `"X-Word":"`+marker+`-header"`)
	clitest.Has(t, w.object(emulator.Checks, "hand"), object{"nodes": hand["nodes"]})
	w.Settled()

	editJSON(w.server, emulator.Routes, w.id(emulator.Routes, "till"), "match_expression", "equals", "contains")
	w.Run("plan").Succeeds("has no short form").WithoutValues(marker)
	w.Apply("-destroy").Succeeds("3 destroyed").WithoutValues(marker)
}

func TestAURLWithAPasswordIsRefused(t *testing.T) {
	t.Parallel()
	w := newShopWorkspace(t, false)
	var config string
	for label, url := range map[string]string{"a": "https://monitor:SECRET/Zq==@host/", "b": "https://monitor:12a/Zq@host/", "c": "http://monitor:SECRET@host"} {
		config += checkBlock(label, `http = { url = "`+url+`" }`)
	}
	w.Configure(config + checkBlock("d", `http = { url = "https://host:8443/users/a@example.com" }`) + checkBlock("e", `http = { url = "https://[2001:db8::a]/@me" }`))
	if output := w.Run("validate").Fails().Output; strings.Count(output, "Error: Secret in a check") != 3 || strings.Count(output, "Error:") != 3 {
		t.Errorf("want the first three refused:\n%s", output)
	}
}
