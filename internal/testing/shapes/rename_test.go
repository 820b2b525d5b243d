package shapes

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/codegen/generator"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/clitest"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/projectcopy"
	"github.com/serviceradar/terraform-provider-serviceradar/openapi"
)

// The build sees the renamed views through an overlay, so no file of the project changes.
func TestARenameInTheContractFailsTheBuild(t *testing.T) {
	t.Parallel()
	const dnsAgent = "may deny a name (`probe_by_name`).\"}\n        timeout_ms: *check-timeout\n        agent_id:"
	for old, c := range map[string]struct{ renamed, missing string }{
		"          method: {": {"          verb: {", "SetMethod"},
		"jitter_seconds: {":   {"spread_seconds: {", "JitterSeconds"},
		dnsAgent:              {strings.Replace(dnsAgent, "agent_id", "prober_id", 1), "AgentID"},
	} {
		if strings.Count(string(openapi.Contract), old) != 1 {
			t.Fatalf("the contract does not hold %q once", old)
		}
		files, err := generator.Generate(t.Context(), []byte(strings.Replace(string(openapi.Contract), old, c.renamed, 1)), []byte(clitest.ProjectFile(t, "generator_config.yml")))
		if err != nil {
			t.Fatal(err)
		}
		folder := t.TempDir()
		source, overlay := filepath.Join(folder, "views.go"), filepath.Join(folder, "overlay.json")
		replaced := family.Document(map[string]map[string]string{"Replace": {filepath.Join(clitest.Root(), "gen/views/views_gen.go"): source}})
		if err := errors.Join(os.WriteFile(source, files["views/views_gen.go"], 0o600), os.WriteFile(overlay, []byte(replaced), 0o600)); err != nil {
			t.Fatal(err)
		}
		if _, err := projectcopy.Go(clitest.Root(), "build", "-overlay", overlay, "./provider"); err == nil || !strings.Contains(err.Error(), c.missing) {
			t.Errorf("after the rename to %q, want an error about %s, got: %v", c.renamed, c.missing, err)
		}
	}
}
