package e2e

import (
	"fmt"
	"strings"
	"testing"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/clitest"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/emulator"
)

func TestOutsideRotationWarnsUntilTheNextRotation(t *testing.T) {
	t.Parallel()
	w := newLiveWorkspace(t)
	const rotated, restored, imported = "rotated", "restored", "imported"
	config := func(version int, lines ...string) (blocks string) {
		for _, name := range []string{rotated, restored} {
			blocks += clitest.Secret(name, append(lines, fmt.Sprintf("values_version = %d", version), fmt.Sprintf(`values_wo = { api_token = "ours-%d" }`, version))...)
		}
		return blocks + clitest.Secret(imported, "values_version = null", "values_wo = null")
	}
	flagged := func(want map[string]bool) {
		t.Helper()
		for name, flag := range want {
			clitest.Has(t, w.recorded()["serviceradar_network_credential_secret."+name], emulator.Object{"rotated_outside_terraform": flag})
		}
	}
	// What happened before an import is not the state's concern.
	id := w.server.Insert(emulator.Secrets, emulator.Object{"name": imported, "provider": "awx", "auth_method": "bearer_token"})
	w.server.Rotate(id, map[string]string{"api_token": "before the import"})
	w.deploy(config(1) + fmt.Sprintf("import {\n to = serviceradar_network_credential_secret.imported\n id = %q\n}\n", id))
	backup := w.server.Snapshot()
	w.deploy(config(2))
	flagged(map[string]bool{rotated: false, restored: false, imported: false})

	w.server.Restore(backup)
	w.server.Rotate(w.id(emulator.Secrets, rotated), map[string]string{"api_token": "theirs"})
	warns := func(result clitest.Result) {
		t.Helper()
		result.Succeeds("raise values_version to 3 or more").Withoutf("Material of %s", `secret "imported"`)
		for name, cause := range map[string]string{rotated: "someone else rotated it", restored: "the database was probably restored"} {
			_, rest, _ := strings.Cut(result.Output, fmt.Sprintf("Warning: Material of secret %q changed outside Terraform", name))
			if detail, _, _ := strings.Cut(rest, "Warning:"); !clitest.Phrases(cause).MatchString(detail) {
				t.Fatalf("no warning about %q says %q:\n%s", name, cause, result.Output)
			}
		}
	}
	// An update of something else neither rotates nor settles the finding.
	w.Configure(config(2, `description = "unrelated"`))
	warns(w.Apply())
	flagged(map[string]bool{rotated: true, restored: true, imported: false})
	warns(w.Settled())
	warns(w.Settled("-refresh=false"))
	landedWrites(t, w.server, map[string]int{"PATCH": 2})

	w.deploy(config(3))
	flagged(map[string]bool{rotated: false, restored: false})
	if got := w.server.Material(w.id(emulator.Secrets, rotated))["api_token"]; got != "ours-3" {
		t.Errorf("the material is %q, want ours-3", got)
	}
	w.server.Rotate(id, map[string]string{"api_token": "after the import"})
	w.Settled().Succeeds(`Material of secret "imported"`).
		Withoutf("Material of %s", `secret "rotated"`).Withoutf("Material of %s", `secret "restored"`)
}
