// Package released opens the recordings of past releases: a configuration, the state that the release wrote for it, and
// the server's objects.
package released

import (
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"testing"

	"github.com/hashicorp/go-version"
	tfjson "github.com/hashicorp/terraform-json"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/clitest"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/emulator"
)

// Endpoint is in the private state of every recording. A proxy on loopback leads it to the emulator of the moment, so
// that the state is opened unedited and no particular port has to be free.
const Endpoint = "https://" + emulator.Hostname

// Server is the server's side of a release's state.
type Server struct {
	// RotationBaseline is last_rotated_at of the secret "rotated" before someone else rotated it. Of the state,
	// only the private part holds it.
	RotationBaseline string                                    `json:"rotation_baseline"`
	Objects          map[emulator.Collection][]emulator.Object `json:"objects"`
}

// Folder holds the recording of a release.
func Folder(release string) string {
	return filepath.Join(clitest.Root(), "internal/testing/e2e/testdata/releases", release)
}

// Versions lists the recorded releases, oldest first.
func Versions(t testing.TB) []string {
	t.Helper()
	entries, err := os.ReadDir(Folder(""))
	if err != nil || len(entries) == 0 {
		t.Fatalf("%s holds no release: %v", Folder(""), err)
	}
	var releases []string
	for _, entry := range entries {
		releases = append(releases, entry.Name())
	}
	slices.SortFunc(releases, func(x, y string) int {
		return version.Must(version.NewVersion(x)).Compare(version.Must(version.NewVersion(y)))
	})
	return releases
}

// Prepare copies a release's folder into a workspace, and puts the server at Endpoint.
func Prepare(t testing.TB, release string, w *clitest.Workspace, server *emulator.Server) {
	t.Helper()
	if err := os.CopyFS(w.Dir, os.DirFS(Folder(release))); err != nil {
		t.Fatal(err)
	}
	proxy, err := emulator.StartProxy(server)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(proxy.Close)
	maps.Copy(w.Env, map[string]string{"SERVICERADAR_ENDPOINT": Endpoint, "HTTPS_PROXY": proxy.URL, "NO_PROXY": "", "no_proxy": ""})
}

// Open is Prepare, and gives the server the recorded objects.
func Open(t testing.TB, release string, w *clitest.Workspace, server *emulator.Server) Server {
	t.Helper()
	Prepare(t, release, w, server)
	var recorded Server
	if err := json.Unmarshal([]byte(w.Read("server.json")), &recorded); err != nil {
		t.Fatal(err)
	}
	// Every emulator seeds the same packages under new IDs, and the configuration must find the recorded one.
	for _, seeded := range server.Objects(emulator.PluginPackages) {
		server.Remove(emulator.PluginPackages, seeded.Text("id"))
	}
	for collection, objects := range recorded.Objects {
		for _, object := range objects {
			if collection == emulator.AuthorizationSettings {
				server.Edit(collection, "", object)
			} else {
				server.Insert(collection, object)
			}
		}
	}
	return recorded
}

// PlannedUpdates returns the attributes that a plan changes, by address. Anything but an update in place fails the test.
func PlannedUpdates(t testing.TB, plan *tfjson.Plan) map[string][]string {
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
