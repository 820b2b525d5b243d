package e2e

import (
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/clitest"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/emulator"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/overlaytest"
)

func TestNothingIsReplacedOntoATakenKey(t *testing.T) {
	t.Parallel()
	w := newLiveWorkspace(t)
	config := func(name string) string {
		return checkBlock("shop", `slug = "`+name+`"`, tcpProbe) + clitest.Repository("test", `name = "`+name+`"`)
	}
	w.deploy(config("ours"))
	w.server.Insert(emulator.Checks, overlaytest.Check("theirs", ""))
	repository := w.server.Insert(emulator.Repositories, emulator.Object{"name": "theirs", "git_url": "https://git.example.com/theirs.git"})

	w.Configure(config("theirs"))
	w.Apply("-replace="+clitest.RepositoryAddress).Fails(`Cannot replace check "shop"`, `id = "theirs"`, `Cannot rename repository "ours"`, repository, "moved {")

	w.Configure(config("free"))
	w.server.Inject(emulator.Fault{Method: http.MethodGet, Path: string(emulator.Checks), Times: -1,
		Effect: emulator.Respond(http.StatusForbidden, "application/json", `{"error":"forbidden"}`)})
	w.Apply("-refresh=false").Fails(`Cannot replace check "shop"`, "could not be read")
	nothingWasWritten(t, w.server)
}

const tcpProbe = `tcp = { host = "192.0.2.1", port = 22, agent_id = "edge-1" }`

func TestACheckIsItsID(t *testing.T) {
	t.Parallel()
	w := newLiveWorkspace(t)
	config := func(key, name string) string {
		return checkBlock("shop", `for_each = toset(["`+key+`"])`, `name = "`+name+`"`, tcpProbe)
	}
	w.deploy(config("old", "shop"))
	first := w.id(emulator.Checks, "shop")

	// The answer to the delete is lost only once the create has had time to take the slug.
	w.server.Inject(emulator.Fault{Method: http.MethodDelete, Path: string(emulator.Checks), Effect: func(out http.ResponseWriter, r *http.Request, next http.Handler) {
		next.ServeHTTP(httptest.NewRecorder(), r)
		time.Sleep(time.Second)
		emulator.Drop()(out, r, next)
	}})
	w.Configure(config("new", "shop"))
	w.Apply().Succeeds("1 added, 0 changed, 1 destroyed")
	if w.id(emulator.Checks, "shop") == first {
		t.Fatal("the old check is still there")
	}

	// A person deletes the check, and makes the very same one again.
	w.Configure(config("new", "renamed"))
	w.Plan()
	theirs := w.object(emulator.Checks, "shop")
	w.server.Remove(emulator.Checks, "shop")
	delete(theirs, "id")
	w.server.Insert(emulator.Checks, theirs)
	w.server.ResetRequests()
	w.Apply("tfplan").Fails("deleted after the plan")
	w.Run("plan").Succeeds("1 to add, 0 to change, 0 to destroy")
	w.Apply("-destroy", "-refresh=false").Succeeds()
	w.object(emulator.Checks, "shop")
	landedWrites(t, w.server, nil)
}

func TestSettingsDeclaredTwiceAreToldNoOtherTypesArgument(t *testing.T) {
	t.Parallel()
	w := newLiveWorkspace(t)
	w.Configure(clitest.Block("authorization_settings", "twice", "count = 2"))
	w.Apply().Fails("Two resources would share", "declare it once").Without("idempotency_key")
}
