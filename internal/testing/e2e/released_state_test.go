package e2e

import (
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/families"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/clitest"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/emulator"
)

var recordRelease = flag.String("record-release", "", "apply testdata/releases/`VERSION`/main.tf with PROVIDER_BINARY, and keep the state and the server's objects beside it")

const (
	releasesFolder = "testdata/releases"
	// releaseEndpoint is in the private state of every recording. A proxy on loopback leads it to the emulator of
	// the moment, so that the state is opened unedited and no particular port has to be free.
	releaseEndpoint = "https://" + emulator.Hostname
)

// recordedServer is the server's side of a release's state.
type recordedServer struct {
	// RotationBaseline is last_rotated_at of the secret "rotated" before someone else rotated it. Of the state,
	// only the private part holds it.
	RotationBaseline string                                    `json:"rotation_baseline"`
	Objects          map[emulator.Collection][]emulator.Object `json:"objects"`
}

// releasedUpdates lists, for each release and address, the attributes that the first plan changes in place. The
// changelog explains each. No recorded rule has one: each sets group_by.
var releasedUpdates = map[string]map[string][]string{
	"0.1.0": {},
	"0.2.0": {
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
}

// plannedUpdates returns the attributes that a plan changes, by address. Anything but an update in place fails the test.
func plannedUpdates(t *testing.T, plan *tfjson.Plan) map[string][]string {
	t.Helper()
	updates := map[string][]string{}
	for _, resource := range plan.ResourceChanges {
		change := resource.Change
		if change.Actions.NoOp() || change.Actions.Read() {
			continue
		}
		if !change.Actions.Update() {
			t.Fatalf("%s plans %v", resource.Address, change.Actions)
		}
		// What is known only after the apply, such as updated_at, is not in After.
		before, after := change.Before.(map[string]any), change.After.(map[string]any)
		updates[resource.Address] = slices.DeleteFunc(slices.Sorted(maps.Keys(after)), func(name string) bool { return reflect.DeepEqual(before[name], after[name]) })
	}
	return updates
}

func TestReleasedState(t *testing.T) {
	t.Parallel()
	if *recordRelease != "" {
		recordReleasedState(t, filepath.Join(releasesFolder, *recordRelease))
	}
	releases, err := os.ReadDir(releasesFolder)
	if err != nil || len(releases) == 0 {
		t.Fatalf("%s holds no release: %v", releasesFolder, err)
	}
	for _, release := range releases {
		t.Run(release.Name(), func(t *testing.T) { openReleasedState(t, filepath.Join(releasesFolder, release.Name())) })
	}
}

func openReleasedState(t *testing.T, folder string) {
	w := newReleaseWorkspace(t, folder)
	recorded := decodedAs[recordedServer](t, w.Read("server.json"))
	// Every emulator seeds the same packages under new IDs, and the configuration must find the recorded one.
	for _, seeded := range w.server.Objects(emulator.PluginPackages) {
		w.server.Remove(emulator.PluginPackages, seeded.Text("id"))
	}
	for collection, objects := range recorded.Objects {
		for _, object := range objects {
			if collection == emulator.AuthorizationSettings {
				w.server.Edit(collection, "", object)
			} else {
				w.server.Insert(collection, object)
			}
		}
	}

	want := releasedUpdates[filepath.Base(folder)]
	for _, refresh := range []string{"-refresh=true", "-refresh=false"} {
		if got := plannedUpdates(t, w.Plan(refresh)); !maps.EqualFunc(got, want, slices.Equal) {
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
		"last seen at "+releaseEndpoint+", and "+other.URL+" does not have it")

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

func recordReleasedState(t *testing.T, folder string) {
	if os.Getenv("PROVIDER_BINARY") == "" {
		t.Fatal("set PROVIDER_BINARY to the released provider")
	}
	w := newReleaseWorkspace(t, folder)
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
	recorded := recordedServer{RotationBaseline: secret.Text("last_rotated_at"), Objects: map[emulator.Collection][]emulator.Object{}}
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
		if err := os.WriteFile(filepath.Join(folder, name), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
}

// newReleaseWorkspace holds a copy of a release's folder, and has an empty server at releaseEndpoint.
func newReleaseWorkspace(t *testing.T, folder string) liveWorkspace {
	t.Helper()
	w := newLiveWorkspace(t)
	if err := os.CopyFS(w.Dir, os.DirFS(folder)); err != nil {
		t.Fatal(err)
	}
	proxy, err := emulator.StartProxy(w.server)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(proxy.Close)
	maps.Copy(w.Env, map[string]string{"SERVICERADAR_ENDPOINT": releaseEndpoint, "HTTPS_PROXY": proxy.URL, "NO_PROXY": "", "no_proxy": ""})
	return w
}
