package e2e

import (
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/families"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/clitest"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/emulator"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/released"
)

var recordRelease = flag.String("record-release", "", "apply testdata/releases/`VERSION`/main.tf with PROVIDER_BINARY, and keep the state and the server's objects beside it")

// releasedUpdates lists, for each release and address, the attributes that the first plan changes in place. The
// upgrade guide explains each. No recorded rule has one: each sets group_by.
var releasedUpdates = map[string]map[string][]string{
	"0.1.0": {},
	"0.2.0": {
		"serviceradar_alert_rule.http": {"cooldown_seconds"}, // it has a recovery
		// A shorthand's graph is rewritten, with a timeout that fits. A policy that asks for rules gets them, and a cooldown of 0.
		// An object that changes also takes the configuration's spelling of its other nested arguments.
		"serviceradar_declarative_check.dns":      {"alert_policy", "alert_rule_drift", "dns", "graph_drift"},
		"serviceradar_declarative_check.http":     {"alert_policy", "graph_drift"},
		"serviceradar_declarative_check.plain":    {"alert_policy", "alert_rule_drift", "graph_drift", "http"},
		"serviceradar_declarative_check.probes":   {"alert_policy", "alert_rule_drift", "credential_bindings", "edges", "nodes"},
		"serviceradar_declarative_check.services": {"alert_policy", "graph_drift", "tcp"},
		"serviceradar_declarative_check.signals":  {"alert_policy", "edges"},
		"serviceradar_declarative_check.tcp":      {"alert_policy", "alert_rule_drift", "graph_drift", "tcp"},
		"serviceradar_declarative_check.tls":      {"alert_policy", "alert_rule_drift", "graph_drift", "tls"},
	},
	"0.3.0": {
		// A rule with a recovery loses its cooldown, and a route that does not throttle gives each alert its own key.
		"serviceradar_alert_rule.http":         {"cooldown_seconds"},
		"serviceradar_notification_route.rest": {"dedupe_key_template"},
		"serviceradar_notification_route.shop": {"dedupe_key_template"},
	},
	"0.4.0": {},
}

func TestReleasedState(t *testing.T) {
	t.Parallel()
	if *recordRelease != "" {
		recordReleasedState(t, *recordRelease)
	}
	for _, release := range released.Versions(t) {
		t.Run(release, func(t *testing.T) { openReleasedState(t, release) })
	}
}

func openReleasedState(t *testing.T, release string) {
	w := newLiveWorkspace(t)
	recorded := released.Open(t, release, w.Workspace, w.server)

	want := releasedUpdates[release]
	for _, refresh := range []string{"-refresh=true", "-refresh=false"} {
		if got := released.PlannedUpdates(t, w.Plan(refresh)); !maps.EqualFunc(got, want, slices.Equal) {
			t.Errorf("with %s the plan changes %v, want %v", refresh, got, want)
		}
		w.Run("plan", refresh).Succeeds(`Material of secret "rotated" changed outside Terraform`,
			"what Terraform left ("+recorded.RotationBaseline+"): someone else rotated it", "raise values_version to 2 or more").
			Withoutf("Material of %s", `secret "awx"`)
	}
	nothingWasWritten(t, w.server)

	// Without the recorded endpoint, an empty server would pass for one on which everything was deleted.
	other, own := clitest.Server(t), maps.Clone(w.Env)
	maps.Copy(w.Env, other.Env())
	w.Run("plan", "-refresh-only").Fails(`Wrong endpoint for secret "awx"?`, `Wrong endpoint for secret "rotated"?`,
		`Wrong endpoint for repository "playbooks"?`, `Wrong endpoint for alert rule "link flaps"?`, `Wrong endpoint for event rule "link down"?`,
		`Wrong endpoint for role profile "on call"?`, "Wrong endpoint for plugin assignment",
		"last seen at "+released.Endpoint+", and "+other.URL+" does not have it")

	// A refusal of the secret keeps Terraform from reading what refers to it, so now only the secrets are there.
	for _, secret := range recorded.Objects[emulator.Secrets] {
		other.Insert(emulator.Secrets, secret)
	}
	w.Run("plan", "-refresh-only").Fails(`Wrong endpoint for credential rule "awx"?`, `Wrong endpoint for controller "awx"?`)

	w.Env = own
	w.Apply("-refresh=false").Succeeds(fmt.Sprintf("0 added, %d changed, 0 destroyed", len(want)))
	w.Settled()
	if strings.Contains(w.Read("terraform.tfstate"), `"public_fingerprint": "`) {
		t.Error("state still holds the digest of a token")
	}
}

func recordReleasedState(t *testing.T, release string) {
	if os.Getenv("PROVIDER_BINARY") == "" {
		t.Fatal("set PROVIDER_BINARY to the released provider")
	}
	w := newLiveWorkspace(t)
	released.Prepare(t, release, w.Workspace, w.server)
	w.server.AddChannel("shop-oncall")
	w.server.AddChannel("ops-manager")
	w.Write("terraform.tfstate", "")
	// What these blocks leave on the server after their destroy is recorded too.
	w.Write("destroyed.tf", w.Read("destroyed.tf.txt"))
	w.Apply().Succeeds()
	w.Write("destroyed.tf", "")
	w.Apply().Succeeds()
	secret := w.object(emulator.Secrets, "rotated")
	w.server.Advance(time.Minute)
	w.server.Rotate(secret.Text("id"), map[string]string{"api_token": "someone else's"})
	w.Apply("-refresh-only").Succeeds()

	state := w.Read("terraform.tfstate")
	recorded := released.Server{RotationBaseline: secret.Text("last_rotated_at"), Objects: map[emulator.Collection][]emulator.Object{}}
	collections := []emulator.Collection{emulator.PluginPackages}
	for _, f := range families.All {
		collections = append(collections, clitest.Collection(f))
	}
	// State names neither a check's rules nor a route's steps.
	whole := append([]emulator.Collection{emulator.AlertRules}, emulator.Notifications...)
	for _, collection := range slices.Compact(slices.Sorted(slices.Values(append(collections, whole...)))) {
		for _, object := range w.server.Objects(collection) {
			if slices.Contains(whole, collection) || strings.Contains(state, object.Text("id")) {
				recorded.Objects[collection] = append(recorded.Objects[collection], object)
			}
		}
	}
	server, err := json.MarshalIndent(recorded, "", "  ")
	if err != nil {
		t.Fatal(err)
	}
	for name, content := range map[string]string{"terraform.tfstate": state, "server.json": string(server) + "\n"} {
		if err := os.WriteFile(filepath.Join(released.Folder(release), name), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
}
