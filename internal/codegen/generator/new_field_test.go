package generator_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/clitest"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/emulator"
)

// TestNewFieldsNeedNoGo edits only the contract in a copy of the project, which starts without gen/.
func TestNewFieldsNeedNoGo(t *testing.T) {
	t.Parallel()
	contract := withRuleFields(t,
		"site: {type: string, nullable: true, maxLength: 8, description: Where the devices stand.}",
		"attempts: {type: integer, minimum: 1, default: 3, description: How often to try.}",
		"weight: {type: number, nullable: true, description: Its share.}",
		"modes: {type: array, uniqueItems: true, items: {type: string, enum: [read, write]}, default: [read], description: What it may do.}",
		"labels: {type: object, default: {}, description: Free-form labels.}")
	project := t.TempDir()
	for _, folder := range []string{"openapi", "internal", "provider", "examples"} {
		if err := os.CopyFS(filepath.Join(project, folder), os.DirFS(filepath.Join(clitest.Root(), folder))); err != nil {
			t.Fatal(err)
		}
	}
	files := map[string]string{"openapi/serviceradar.yaml": contract}
	for _, name := range []string{"go.mod", "go.sum", "main.go", "generator_config.yml"} {
		files[name] = clitest.ProjectFile(t, name)
	}
	for name, content := range files {
		if err := os.WriteFile(filepath.Join(project, name), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	binary := filepath.Join(project, "bin", "terraform-provider-serviceradar")
	for _, arguments := range [][]string{{"generate", "./..."}, {"build", "-ldflags=-s -w", "-o", binary, "."}} {
		command := exec.CommandContext(t.Context(), "go", arguments...)
		command.Dir = project
		if output, err := command.CombinedOutput(); err != nil {
			t.Fatalf("go %v: %v\n%s", arguments, err, output)
		}
	}
	page, err := os.ReadFile(filepath.Join(project, "docs/resources/network_credential_rule.md"))
	if err != nil || !strings.Contains(string(page), "Where the devices stand.") {
		t.Errorf("the reference lacks the new field: %v", err)
	}

	server := clitest.Server(t, emulator.Options{Contract: []byte(contract)})
	w := clitest.NewWorkspace(t, server)
	w.UseBinary(binary)
	configure := func(lines ...string) {
		w.Configure(clitest.Secret("test") + clitest.Rule("test", lines...) +
			`data "serviceradar_network_credential_rule" "test" { id = ` + clitest.RuleAddress + `.id }`)
	}
	rule := func() emulator.Object { return server.Objects(emulator.Rules)[0] }

	configure(`site = "far too long"`, "attempts = 0", `modes = ["admin"]`)
	w.Run("validate").Fails("the most allowed is 8", "at least 1", "one of: read, write")

	configure(`site = "lab"`, "attempts = 5", "weight = 0.25", `modes = ["write", "read"]`, `labels = jsonencode({ tier = 1 })`)
	w.Apply().Succeeds()
	clitest.Has(t, rule(), emulator.Object{"site": "lab", "attempts": 5, "weight": 0.25, "modes": []string{"read", "write"}, "labels": emulator.Object{"tier": 1}})
	w.Settled()

	server.Edit(emulator.Rules, rule().Text("id"), emulator.Object{"site": "annex", "attempts": 7})
	w.Apply("-refresh-only").Succeeds()
	state := w.State()
	clitest.Has(t, state[clitest.RuleAddress], emulator.Object{"site": "annex", "attempts": 7})
	clitest.Has(t, state["data."+clitest.RuleAddress], emulator.Object{"site": "annex", "attempts": 7})

	configure()
	w.Apply().Succeeds()
	clitest.Has(t, rule(), emulator.Object{"site": nil, "attempts": 3, "weight": nil, "modes": []string{"read"}, "labels": emulator.Object{}})
	w.Settled()
}
