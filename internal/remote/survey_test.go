package remote_test

import (
	"errors"
	"fmt"
	"maps"
	"net/http"
	"strings"
	"sync"
	"testing"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/families"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/catalog"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/remote"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/emulator"
)

func splittingStore(t *testing.T, server *emulator.Server, sharing bool) *remote.Store {
	t.Helper()
	store := storeFor(t, server, sharing)
	store.Splits = catalog.Splits()
	server.ResetRequests()
	return store
}

// assignEverywhere enrols agents and gives each an assignment of every one of some new packages.
func assignEverywhere(server *emulator.Server, agents, packages int) (packageIDs []string) {
	for i := range agents {
		server.Insert(emulator.Agents, emulator.Object{"uid": fmt.Sprint("agent-", i)})
	}
	for p := range packages {
		id := server.Insert(emulator.PluginPackages, emulator.Object{"plugin_id": fmt.Sprint("plugin-", p), "version": "1.0.0"})
		for i := range agents {
			server.Insert(emulator.PluginAssignments, emulator.Object{"agent_uid": fmt.Sprint("agent-", i), "plugin_package_id": id})
		}
		packageIDs = append(packageIDs, id)
	}
	return packageIDs
}

func insertRules(server *emulator.Server, count int, fields emulator.Object) {
	for i := range count {
		rule := emulator.Object{"name": fmt.Sprint("rule-", i), "provider": "awx", "scope_type": "agent"}
		maps.Copy(rule, fields)
		server.Insert(emulator.Rules, rule)
	}
}

func TestAssignmentsAreProvedWhole(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct{ agents, packages, requests int }{
		"under the cap": {499, 1, 1},
		"by package":    {400, 8, 2 + 8},
		"then by agent": {501, 2, 2 + 2 + 1 + 501},
	} {
		t.Run(name, func(t *testing.T) {
			server, _ := fleetServer(t, 0)
			if c.requests > 1 {
				c.requests += len(server.Objects(emulator.PluginPackages))
			}
			if c.agents >= 500 {
				c.requests += len(server.Objects(emulator.Agents))
			}
			assignEverywhere(server, c.agents, c.packages)
			rows, err := splittingStore(t, server, false).List(t.Context(), families.PluginAssignment, nil)
			if want := len(server.Objects(emulator.PluginAssignments)); err != nil || len(rows) != want || len(server.Requests()) != c.requests {
				t.Errorf("%d rows of %d in %d requests, want %d: %v", len(rows), want, len(server.Requests()), c.requests, err)
			}
		})
	}
}

func TestAgentsInDoubtProveNothing(t *testing.T) {
	t.Parallel()
	server, _ := fleetServer(t, 0)
	id := assignEverywhere(server, 500, 1)[0]
	refused := func(reason string) {
		t.Helper()
		_, err := splittingStore(t, server, false).List(t.Context(), families.PluginAssignment, nil)
		capped, ok := errors.AsType[*remote.CapError](err)
		if !ok || len(capped.Seen) < 500 || !strings.Contains(err.Error(), reason) || !strings.Contains(err.Error(), "-best-effort") {
			t.Errorf("want %q: %v", reason, err)
		}
	}
	server.Inject(emulator.Fault{Path: "/agents", Effect: emulator.Respond(http.StatusForbidden, "application/json", `{"error":"forbidden"}`)})
	refused("may not list the values of agent_uid")

	server.Insert(emulator.PluginAssignments, emulator.Object{"agent_uid": "retired", "plugin_package_id": id})
	refused(`agent_uid = "retired"`)
	rows, unproved, err := splittingStore(t, server, false).ListBestEffort(t.Context(), families.PluginAssignment)
	if err != nil || len(rows) != 501 || len(unproved) == 0 {
		t.Errorf("%d rows, %q, %v", len(rows), unproved, err)
	}

	for i := range 500 {
		server.Insert(emulator.Agents, emulator.Object{"uid": fmt.Sprint("idle-", i)})
	}
	refused("list of agents is capped too")
}

func TestRulesAreProvedByScopeTypeAndEnabled(t *testing.T) {
	t.Parallel()
	server, _ := fleetServer(t, 0)
	insertRules(server, 300, emulator.Object{"scope_value": "a"})
	insertRules(server, 300, emulator.Object{"scope_value": "b", "enabled": false})
	insertRules(server, 300, emulator.Object{"scope_value": "c", "scope_type": "gateway"})
	rows, unproved, err := splittingStore(t, server, false).ListBestEffort(t.Context(), families.NetworkCredentialRule)
	if err != nil || len(rows) != 900 || unproved != nil || len(server.Requests()) != 10 {
		t.Errorf("%d rows in %d requests, %q, %v", len(rows), len(server.Requests()), unproved, err)
	}

	server.Intercept(func(r *http.Request) emulator.Effect {
		r.URL.RawQuery = "limit=500"
		return nil
	})
	if _, err := splittingStore(t, server, false).List(t.Context(), families.NetworkCredentialRule, nil); err == nil || !strings.Contains(err.Error(), "ignores the filter") {
		t.Errorf("behind a proxy that drops filters: %v", err)
	}
}

func TestABestEffortFollowsEveryLead(t *testing.T) {
	t.Parallel()
	server, _ := fleetServer(t, 0)
	server.Insert(emulator.Controllers, emulator.Object{"name": "awx", "agent_id": "of-a-controller"})
	server.Insert(emulator.Secrets, emulator.Object{"name": "snmp", "provider": "snmp"})
	for _, scope := range []string{"seen-1", "seen-2", "edge-1", "edge-2", "gateway-1", "default", "of-a-controller", "of-a-provider"} {
		insertRules(server, 300, emulator.Object{"scope_value": scope})
	}
	insertRules(server, 1, emulator.Object{"scope_value": "of-a-provider", "provider": "snmp"})
	store := splittingStore(t, server, false)
	rows, unproved, err := store.ListBestEffort(t.Context(), families.NetworkCredentialRule)
	if err != nil || len(rows) != 2401 || len(server.Requests()) > 25 || !strings.Contains(fmt.Sprint(unproved), `enabled = true, scope_type = "agent"`) {
		t.Errorf("%d rows in %d requests, %q, %v", len(rows), len(server.Requests()), unproved, err)
	}
	if _, err := store.List(t.Context(), families.NetworkCredentialRule, nil); !errors.As(err, new(*remote.CapError)) {
		t.Errorf("guesses were taken as proof: %v", err)
	}
}

func TestARuleThatIsSwitchedBetweenPartsIsListed(t *testing.T) {
	t.Parallel()
	server, _ := fleetServer(t, 0)
	insertRules(server, 350, emulator.Object{"scope_value": "a"})
	insertRules(server, 349, emulator.Object{"scope_value": "b", "enabled": false})
	id := server.Insert(emulator.Rules, emulator.Object{"name": "zz", "provider": "awx", "scope_type": "agent", "scope_value": "z", "enabled": false})
	// The parts are asked for at once, so the disabled ones wait until the enabled ones have been answered.
	var first, second sync.Once
	answered := make(chan struct{})
	server.Intercept(func(r *http.Request) (effect emulator.Effect) {
		switch r.URL.Query().Get("enabled") {
		case "true":
			first.Do(func() { effect = emulator.After(func() { close(answered) }) })
		case "false":
			second.Do(func() {
				effect = emulator.Before(func() {
					<-answered
					server.Edit(emulator.Rules, id, emulator.Object{"enabled": true})
				})
			})
		}
		return effect
	})
	if rows, err := splittingStore(t, server, false).List(t.Context(), families.NetworkCredentialRule, nil); err != nil || len(rows) != 700 {
		t.Errorf("%d rules of 700: %v", len(rows), err)
	}
}
