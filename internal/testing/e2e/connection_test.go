package e2e

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/clitest"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/emulator"
)

func TestConnectionGivesTheFindingsOfCheck(t *testing.T) {
	t.Parallel()
	server := clitest.Server(t)
	w, token := clitest.NewWorkspace(t, server), server.Account(emulator.Account{Role: "operator"}).APIToken
	w.Env["SERVICERADAR_API_TOKEN"] = token
	w.Configure(dataBlock("connection", "all") +
		dataBlock("connection", "some", `skip = ["ansible_controllers", "network_credential_rules", "network_credential_secrets", "role_profiles", "users", "edge_sites", "authorization_settings"]`))
	w.Apply().Succeeds()
	var report struct{ Findings []map[string]string }
	if err := json.Unmarshal([]byte(w.Exec(clitest.Binary(), "check", "-json").Fails().Stdout), &report); err != nil {
		t.Fatal(err)
	}
	for _, finding := range report.Findings {
		finding["remedy"] += "" // state has it even when it is empty
	}
	state := w.State()
	clitest.Has(t, state["data.serviceradar_connection.all"], emulator.Object{
		"ok": false, "endpoint": server.URL, "findings": report.Findings, "summary": w.Exec(clitest.Binary(), "check").Fails().Stdout,
	})
	clitest.Has(t, state["data.serviceradar_connection.some"], emulator.Object{"ok": true})
	if strings.Contains(w.Read("terraform.tfstate"), token) {
		t.Error("state holds the credential")
	}
	nothingWasWritten(t, server)

	server.Close()
	w.Configure(dataBlock("connection", "all") + `output "summary" { value = data.serviceradar_connection.all.summary }`)
	w.Run("plan").Succeeds("failed tls", "Remedy: No connection was made")
}
