package e2e

import (
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/clitest"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/emulator"
)

// falseAbsences are answers that a careless client takes for a missing object, or for a finished delete.
var falseAbsences = map[string]emulator.Effect{
	"proxy_404":    emulator.Respond(http.StatusNotFound, "text/html", "<h1>404 Not Found</h1>"),
	"gateway_404":  emulator.Respond(http.StatusNotFound, "application/json", `{"message":"no route matched"}`),
	"replica_404":  likeMissingRoute,
	"login_404":    emulator.Respond(http.StatusNotFound, "text/html", "<form>Sign in</form>"),
	"login_200":    emulator.Respond(http.StatusOK, "text/html", "<form>Sign in</form>"),
	"login_307":    emulator.Redirect("/login"),
	"empty_200":    emulator.Respond(http.StatusOK, "application/json", ""),
	"null_200":     emulator.Respond(http.StatusOK, "application/json", "null"),
	"no_field_200": emulator.Respond(http.StatusOK, "application/json", "{}"),
	"endless_200":  emulator.Oversized(1 << 40),
}

func TestFalseAbsenceLeavesStateAlone(t *testing.T) {
	t.Parallel()
	w := newLiveWorkspace(t)
	w.Env["SERVICERADAR_SHARED_READS"] = "false"
	// These come first in the collection, which has no filter, so that a short page of it would prove nothing.
	for i := range 30 {
		w.server.Insert(emulator.Repositories, emulator.Object{
			"id": fmt.Sprintf("00000000-0000-4000-8000-%012d", i), "name": fmt.Sprint("other ", i), "git_url": fmt.Sprintf("https://git.example.com/%d.git", i),
		})
	}
	names := slices.Sorted(maps.Keys(falseAbsences))
	config := clitest.Secret("routeless")
	for _, name := range names {
		config += clitest.Repository(name)
	}
	w.deploy(config)
	for name, effect := range falseAbsences {
		w.server.Inject(emulator.Fault{Path: w.id(emulator.Repositories, name), Times: -1, Effect: effect})
	}
	w.server.Configure(func(b *emulator.Behavior) { b.Missing = []emulator.Collection{emulator.Secrets} })

	for verb, arguments := range map[string][]string{"read": {"-refresh-only"}, "destroy": {"-destroy", "-refresh=false"}} {
		w.keepsState(func() {
			result := w.Apply(arguments...).Fails("Cannot "+verb+` secret "routeless"`, "it is too old for serviceradar_network_credential_secret",
				"did not come from ServiceRadar's API", "still lists this repository", "the limit is 8 MiB", "no redirect is followed")
			for _, name := range names {
				result.Fails(fmt.Sprintf("Cannot %s repository %q", verb, name))
			}
		})
	}
	landedWrites(t, w.server, nil)

	// A shared listing that lacks an object does not drop it either.
	w.Env["SERVICERADAR_SHARED_READS"] = "true"
	w.server.ClearFaults()
	w.server.Intercept(func(r *http.Request) emulator.Effect {
		if strings.HasSuffix(r.URL.Path, string(emulator.Repositories)) {
			return emulator.Respond(http.StatusOK, "application/json", `{"items":[],"next_cursor":null}`)
		}
		return nil
	})
	w.server.Configure(func(b *emulator.Behavior) { b.Missing = nil })
	w.Settled()
}

func TestRealAbsenceIsBelieved(t *testing.T) {
	t.Parallel()
	w := newLiveWorkspace(t)
	w.deploy(clitest.Secret("test") + clitest.Repository("test"))
	w.Configure(clitest.Repository("test", `description = "reviewed"`))
	w.Run("plan", "-out=tfplan").Succeeds()
	w.server.Remove(emulator.Secrets, w.id(emulator.Secrets, "test"))
	w.server.Remove(emulator.Repositories, w.id(emulator.Repositories, "test"))
	w.Apply("tfplan").Fails(`Cannot update repository "test"`, "deleted after the plan").Withoutf("Cannot %s", "destroy")
	w.holds(clitest.RepositoryAddress)
	w.Apply().Succeeds("1 added")
	landedWrites(t, w.server, map[string]int{"POST": 1})
}

func TestStateRemembersItsEndpoint(t *testing.T) {
	t.Parallel()
	w := newLiveWorkspace(t)
	production := w.server
	w.deploy(clitest.Secret("test"))
	replica := production.Snapshot()
	w.deploy(clitest.Secret("test") + clitest.Repository("test"))

	w.server = clitest.Server(t)
	maps.Copy(w.Env, w.server.Env())
	w.keepsState(func() {
		w.Apply().Fails(`Wrong endpoint for secret "test"?`, `Wrong endpoint for repository "test"?`,
			"last seen at "+production.URL+", and "+w.server.URL+" does not have it", "terraform state rm").Without("will be created")
		nothingWasWritten(t, w.server)
		w.Apply("-destroy", "-refresh=false").Fails(`Wrong endpoint for secret "test"?`, `Wrong endpoint for repository "test"?`)
	})

	// A failover to a replica that lags: what it has is accepted, and the way out works for the rest.
	w.server.Restore(replica)
	w.Apply().Fails(`Wrong endpoint for repository "test"?`).Withoutf("Wrong endpoint for %s", "secret")
	w.Run("state", "rm", clitest.RepositoryAddress).Succeeds()
	w.Apply().Succeeds("1 added, 0 changed, 0 destroyed")

	// The new endpoint is the one remembered from then on.
	w.server.Remove(emulator.Secrets, w.id(emulator.Secrets, "test"))
	w.Apply().Succeeds("1 added")
	landedWrites(t, w.server, map[string]int{"POST": 2})
	landedWrites(t, production, nil)
}
