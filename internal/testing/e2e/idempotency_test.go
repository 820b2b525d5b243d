package e2e

import (
	"net/http"
	"testing"
	"time"

	"github.com/hashicorp/terraform-plugin-testing/helper/resource"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/clitest"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/emulator"
)

const (
	fixedKey      = `idempotency_key = "7f3e9a10-52c4-4b8d-9e67-c1a0d4f2b583"`
	otherFixedKey = `idempotency_key = "2c8b6d41-0a97-4e35-b1f8-6e5d3c7a9042"`
	createFirst   = `lifecycle { create_before_destroy = true }`
)

func TestFixedKeyRebuildsAnEnvironmentAgainAndAgain(t *testing.T) {
	t.Parallel()
	w := newLiveWorkspace(t)
	w.Env["SERVICERADAR_DISABLE_BEFORE_DESTROY"] = "true"
	w.Configure(clitest.Environment(fixedKey))
	for round := range 3 {
		result := w.Apply().Succeeds("4 added").Without("Adopted")
		if round > 0 {
			// The rule's body holds the new secret's ID. The secret's own is as it was.
			result.Succeeds(`The idempotency_key of credential rule "test" was used before`).Withoutf("The idempotency_key of %s", "secret")
		}
		w.Apply("-destroy").Succeeds("4 destroyed")
		landedWrites(t, w.server, map[string]int{"POST": 4, "disable": 2, "DELETE": 4})
		w.server.Advance(time.Minute)
	}
}

func TestFixedKeyCreatesAgainWhatAPersonDeleted(t *testing.T) {
	t.Parallel()
	server := clitest.Server(t)
	step := resource.TestStep{
		Config: clitest.Repository("test", fixedKey),
		Check:  clitest.OnServer(server, emulator.Repositories, clitest.RepositoryAddress, emulator.Object{"name": "test"}),
	}
	again := step
	again.PreConfig = func() { server.Remove(emulator.Repositories, server.Objects(emulator.Repositories)[0].Text("id")) }
	clitest.Steps(t, server, step, again)
	landedWrites(t, server, map[string]int{"POST": 2, "DELETE": 1})
}

func TestReplacementNeverEndsWithTheObjectGone(t *testing.T) {
	t.Parallel()
	w := newLiveWorkspace(t)
	w.deploy(clitest.Repository("test", fixedKey, createFirst))
	id := w.id(emulator.Repositories, "test")
	stillThere := func() {
		t.Helper()
		w.holds(clitest.RepositoryAddress)
		clitest.Has(t, w.recorded()[clitest.RepositoryAddress], emulator.Object{"id": id})
		clitest.Has(t, w.object(emulator.Repositories, "test"), emulator.Object{"id": id})
		if attemptsAt(w.server, http.MethodDelete, id) > 0 {
			t.Fatal("a DELETE was sent")
		}
	}

	w.Apply("-replace="+clitest.RepositoryAddress).Fails("needs a new idempotency_key", id)
	w.Run("taint", clitest.RepositoryAddress).Succeeds()
	w.Apply().Fails("needs a new idempotency_key", "terraform untaint")
	nothingWasWritten(t, w.server)

	// Without a refresh the provider first hears of the tainted object when it is told to delete it.
	w.Apply("-refresh=false").Succeeds(`Kept repository "test" instead of replacing it`)
	stillThere()
	w.Apply().Succeeds("0 added, 0 changed, 0 destroyed")
	stillThere()

	// Nor can a plan know of a key that state no longer holds.
	w.deploy(clitest.Repository("test", otherFixedKey, createFirst))
	w.Configure(clitest.Repository("test", fixedKey, createFirst))
	w.Apply("-replace=" + clitest.RepositoryAddress).Succeeds(`Kept repository "test"`)
	stillThere()

	w.Configure(clitest.Repository("test", otherFixedKey, createFirst, `name = "next"`, `git_ref = "next"`))
	w.Apply("-replace=" + clitest.RepositoryAddress).Succeeds("1 added, 0 changed, 1 destroyed").Without("Kept")
	landedWrites(t, w.server, map[string]int{"POST": 1, "DELETE": 1})
	clitest.Has(t, w.recorded()[clitest.RepositoryAddress], emulator.Object{"id": w.id(emulator.Repositories, "next")})
}

func TestAdoptionIsJudgedByTheServersClock(t *testing.T) {
	t.Parallel()
	first := newLiveWorkspace(t)
	first.server.Advance(time.Hour)
	config := clitest.Secret("test", fixedKey)
	first.Configure(config)
	// The run's own replay comes over 2 s after its create, and is no adoption.
	first.server.Inject(emulator.Fault{Method: http.MethodPost, Effect: emulator.LoseAnswer()})
	first.server.Inject(emulator.Fault{Method: http.MethodPost, Effect: emulator.RetryAfter(http.StatusServiceUnavailable, 3)})
	id := make(chan string, 1)
	first.server.Inject(emulator.Fault{Method: http.MethodPost, Effect: emulator.Before(func() {
		secret, _ := first.server.Named(emulator.Secrets, "test")
		first.server.Rotate(secret.Text("id"), map[string]string{"api_token": "theirs"})
		id <- secret.Text("id")
	})})
	first.Apply().Succeeds().Without("Adopted")
	first.Settled().Succeeds(`Material of secret "test" changed outside Terraform`)

	second := liveWorkspace{clitest.NewWorkspace(t, first.server), first.server, t}
	second.Configure(config)
	second.Apply().Succeeds(`Adopted the existing secret "test"`, "reconciled a create", "two states share one key")
	clitest.Has(t, second.recorded()[clitest.SecretAddress], emulator.Object{"id": <-id})
	landedWrites(t, first.server, map[string]int{"POST": 1})
}

func TestEqualResourcesNeverShareAnObject(t *testing.T) {
	t.Parallel()
	w := newLiveWorkspace(t)
	w.Configure(clitest.Secret("keyed", fixedKey, "count = 2") + clitest.Repository("unkeyed", "count = 2"))
	w.Apply().Fails(`Two resources would share secret "keyed"`, "has already been taken")
	landedWrites(t, w.server, map[string]int{"POST": 2})
}
