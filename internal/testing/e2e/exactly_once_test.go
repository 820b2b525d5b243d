package e2e

import (
	"encoding/json"
	"io"
	"net/http"
	"testing"

	"github.com/hashicorp/terraform-plugin-testing/helper/resource"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/clitest"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/emulator"
)

func TestEveryLostAnswerStillLandsOnce(t *testing.T) {
	t.Parallel()
	server := clitest.Server(t)
	// Each write meets every fault in turn. The first lands it, and the rest stand between it and its result.
	faults := []emulator.Effect{
		emulator.LoseAnswer(), emulator.RetryAfter(http.StatusTooManyRequests, 0), emulator.RespondAfterHandling(http.StatusBadGateway),
		emulator.RetryAfter(http.StatusServiceUnavailable, 0), emulator.RespondAfterHandling(http.StatusGatewayTimeout), emulator.InProgress(),
	}
	attempts, keys := map[string]int{}, map[string]string{}
	server.Intercept(func(r *http.Request) emulator.Effect {
		body, _ := io.ReadAll(r.Body)
		write, key := r.Method+" "+r.URL.Path+" "+string(body), r.Header.Get("Idempotency-Key")
		if first, seen := keys[write]; seen && first != key {
			t.Errorf("%s %s was repeated with another key", r.Method, r.URL.Path)
		}
		keys[write] = key
		if attempts[write]++; r.Method == http.MethodGet || attempts[write] > len(faults) {
			return nil
		}
		return faults[attempts[write]-1]
	})
	changed := `description = "second"`
	clitest.Steps(t, server,
		resource.TestStep{Config: clitest.Environment()},
		resource.TestStep{
			PreConfig: func() { landedWrites(t, server, map[string]int{"POST": 4}) },
			Config: clitest.Secret("test", changed, `values_wo = { api_token = "second-material" }`, "values_version = 2") +
				clitest.Rule("test", changed) + clitest.Controller("test", changed) + clitest.Repository("test", changed),
			Check: resource.ComposeTestCheckFunc(
				clitest.OnServer(server, emulator.Secrets, clitest.SecretAddress, emulator.Object{"description": "second"}),
				resource.TestCheckResourceAttr(clitest.SecretAddress, "rotated_outside_terraform", "false"),
			),
		},
	)
	landedWrites(t, server, map[string]int{"rotate": 1, "PATCH": 4, "disable": 2, "DELETE": 4})
}

func TestWaitsAreBounded(t *testing.T) {
	t.Parallel()
	w := newLiveWorkspace(t)
	hang := emulator.Before(func() { <-t.Context().Done() })
	w.server.Intercept(func(r *http.Request) emulator.Effect {
		var body struct{ Name string }
		_ = json.NewDecoder(r.Body).Decode(&body) // a read has none
		return map[string]emulator.Effect{
			"busy": emulator.RetryAfter(http.StatusServiceUnavailable, 0), "silent": hang,
			"limited": emulator.RetryAfter(http.StatusTooManyRequests, 100),
			"refused": emulator.Respond(http.StatusForbidden, "application/json", `{"error":"forbidden"}`),
		}[body.Name]
	})
	w.Env["SERVICERADAR_MAX_RETRIES"], w.Env["SERVICERADAR_REQUEST_TIMEOUT"] = "2", "2s"
	w.Configure(clitest.Secret("test") + clitest.Controller("busy"))
	w.Apply().Fails(`Cannot create controller "busy"`, "(3 attempts) answered 503", "raise max_retries").Without("may have created")

	w.Configure(clitest.Secret("test") + clitest.Repository("silent") + clitest.Secret("limited", `timeouts { create = "3s" }`) + clitest.Rule("refused"))
	w.server.ResetRequests()
	w.Apply().Fails("ansible-repositories (3 attempts) ran out of time", "may have created it", "ran out of time. Before that,", "answered 429", "answered 403")
	for collection, want := range map[emulator.Collection]int{emulator.Repositories: 3, emulator.Secrets: 1, emulator.Rules: 1} {
		if got := attemptsAt(w.server, http.MethodPost, string(collection)); got != want {
			t.Errorf("%d attempts at %s, want %d", got, collection, want)
		}
	}
	w.holds(clitest.SecretAddress)

	authority, connections := w.Env["SERVICERADAR_CA_CERTIFICATE"], w.server.Connections()
	w.Env["SERVICERADAR_CA_CERTIFICATE"] = ""
	w.Run("plan").Fails("certificate", "set ca_certificate").Without("attempts", "attempts)")
	if got := w.server.Connections() - connections; got != 1 {
		t.Errorf("%d handshakes after a certificate error, want 1", got)
	}

	w.Env["SERVICERADAR_CA_CERTIFICATE"] = authority
	w.server.Close()
	w.keepsState(func() { w.Apply().Fails("It stays in state", "(3 attempts) failed", "Check that ServiceRadar is up") })
}
