package e2e

import (
	"fmt"
	"testing"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/clitest"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/emulator"
)

func TestABoundCredentialSurvivesTheUI(t *testing.T) {
	t.Parallel()
	for _, normalizes := range []bool{false, true} {
		t.Run(fmt.Sprint("normalizes=", normalizes), func(t *testing.T) { bindCredential(t, normalizes) })
	}
}

func bindCredential(t *testing.T, normalizes bool) {
	t.Parallel()
	const ours, theirs = "credentialref:network-credential-secret:ours", "credentialref:network-credential-secret:theirs"
	server := clitest.Server(t, emulator.Options{NormalizesParams: normalizes})
	w, probe := clitest.NewWorkspace(t, server), packageID(t, server, "1.1.0")
	w.Configure(assignmentBlock(probe, probeParams(fmt.Sprintf(`api_key = %q, retries = "5", note = ""`, ours))))
	w.Apply().Succeeds(`Unknown parameter "note"`)
	created := server.Objects(emulator.PluginAssignments)[0]
	want := emulator.Object{"url": probedURL, "retries": 5, "verify_tls": true, "note": "", "api_key": ours}
	if normalizes {
		delete(want, "note")
	}
	clitest.Has(t, created, emulator.Object{"params": want})
	server.SaveInUI(created.Text("id"), nil)
	w.Settled()
	server.SaveInUI(created.Text("id"), emulator.Object{"api_key": theirs})
	w.Apply().Succeeds(theirs, "1 changed")
	w.Configure(assignmentBlock(probe))
	w.Apply("-replace="+assignmentAddress).Fails(`Bound credential "api_key" is missing`, ours)
}
