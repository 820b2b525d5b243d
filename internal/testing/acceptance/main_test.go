package acceptance

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"strings"
	"syscall"
	"testing"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/client"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/clitest"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/emulator"
)

// The variables that name what a plugin assignment may use.
const (
	agentVariable       = "SERVICERADAR_ACC_AGENT_UID"
	packageVariable     = "SERVICERADAR_ACC_PLUGIN_PACKAGE_ID"
	paramsVariable      = "SERVICERADAR_ACC_PLUGIN_PARAMS"
	secretParamVariable = "SERVICERADAR_ACC_PLUGIN_SECRET_PARAM"
)

// The variables that, set to "true", allow what a destroy does not undo.
const (
	usersVariable  = "SERVICERADAR_ACC_USERS"
	routesVariable = "SERVICERADAR_ACC_ROUTES"
	ssoVariable    = "SERVICERADAR_ACC_SSO"
)

var (
	live = os.Getenv("TF_ACC") != ""
	// interrupted ends on the first Ctrl-C, which would otherwise kill the tests before they clean up.
	interrupted context.Context
)

func TestMain(m *testing.M) {
	if live {
		if _, err := client.Resolve(client.Arguments{}, "test"); err != nil {
			fmt.Fprintf(os.Stderr, "TF_ACC is set, so these tests need a server: %v.\nWithout TF_ACC, as in `make test`, they use an emulator.\n", err)
			os.Exit(1)
		}
	} else {
		for _, entry := range os.Environ() {
			if name, _, _ := strings.Cut(entry, "="); strings.HasPrefix(name, "SERVICERADAR_") {
				_ = os.Unsetenv(name)
			}
		}
	}
	var stop context.CancelFunc
	interrupted, stop = signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(interrupted, stop)
	os.Exit(clitest.Offline(m))
}

// emulate starts an emulator and sets the variables that someone with a real server would.
func emulate(t *testing.T) *emulator.Server {
	server := clitest.Server(t)
	for name, value := range server.Env() {
		t.Setenv(name, value)
	}
	t.Setenv(usersVariable, "true")
	t.Setenv(ssoVariable, "true")
	t.Setenv(routesVariable, "true")
	t.Setenv(agentVariable, "edge-1")
	t.Setenv(paramsVariable, `{"url":"https://status.example.com"}`)
	t.Setenv(secretParamVariable, "api_key")
	for _, candidate := range server.Objects(emulator.PluginPackages) {
		if candidate.Text("status") == "approved" {
			t.Setenv(packageVariable, candidate.Text("id"))
		}
	}
	return server
}
