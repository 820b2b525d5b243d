package acceptance

import (
	"os"
	"strings"
	"testing"
	"time"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/command"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/clitest"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/emulator"
)

// drillVariable names the check whose team a drill may page.
const drillVariable = "SERVICERADAR_ACC_DRILL"

func TestDrill(t *testing.T) {
	var server *emulator.Server
	if !live {
		server = emulateWatchedShop(t)
	}
	slug := os.Getenv(drillVariable)
	if slug == "" {
		t.Skipf("a drill pages real people: set %s to the slug of a check to run one", drillVariable)
	}
	var output strings.Builder
	program := command.Program{Version: "test", Stdin: strings.NewReader(""), Stdout: &output, Stderr: &output}
	code := program.Run(interrupted, []string{"drill", "-yes", slug})
	t.Log("\n" + output.String())
	if code != 0 {
		t.Errorf("the drill exited with %d", code)
	}
	if server != nil && len(server.Messages()) != 2 {
		t.Errorf("want a page and an all-clear, got %v", server.Messages())
	}
}

func emulateWatchedShop(t *testing.T) *emulator.Server {
	server := clitest.Server(t, emulator.Options{Jobs: 50 * time.Millisecond, Checks: 50 * time.Millisecond})
	server.AddRoute("everything", nil, server.AddChannel("on-call"))
	w := clitest.NewWorkspace(t, server)
	w.Configure(clitest.Block("declarative_check", "shop",
		`slug = "shop"`, `name = "Shop"`, `tcp = { host = "192.0.2.1", port = 443, agent_id = "edge-1" }`))
	w.Apply().Succeeds()
	for name, value := range server.Env() {
		t.Setenv(name, value)
	}
	t.Setenv(drillVariable, "shop")
	return server
}
