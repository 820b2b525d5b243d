package evolution

import (
	"os"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/families"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/codegen/surface"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/clitest"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/emulator"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/projectcopy"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/released"
	"github.com/serviceradar/terraform-provider-serviceradar/openapi"
)

// batch is a provider that was generated with several changes at once.
type batch struct {
	changes  []change
	contract []byte
	folder   string
}

func build(t *testing.T, name string, changes []change) batch {
	t.Helper()
	var contractEdits, configEdits []edit
	for _, c := range changes {
		contractEdits = append(contractEdits, c.edits...)
		if c.reshapesState {
			configEdits = append(configEdits, raiseStateVersion(c.family))
		}
	}
	contract := edited(t, string(openapi.Contract), contractEdits...)
	config := edited(t, clitest.ProjectFile(t, "generator_config.yml"), configEdits...)
	folder, err := projectcopy.Build(projectcopy.Options{Name: "evolution-" + name, Contract: contract, Config: config, SkipReference: true})
	if err != nil {
		t.Fatal(err)
	}
	return batch{changes: changes, contract: contract, folder: folder}
}

func raiseStateVersion(name string) edit {
	var version int64
	for _, f := range families.All {
		if f.Name == name {
			version = f.StateVersion
		}
	}
	return set("families "+name+" state_version", strconv.FormatInt(version+1, 10))
}

// surfaceOf reads what Terraform users see of the project or of a copy.
func surfaceOf(t *testing.T, folder string) surface.Surface {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(folder, surface.File))
	if err != nil {
		t.Fatal(err)
	}
	decoded, err := surface.Decode(text)
	if err != nil {
		t.Fatal(err)
	}
	return decoded
}

// scene is a workspace that runs a batch's provider, and its server.
type scene struct {
	*clitest.Workspace
	server *emulator.Server
}

func (b batch) on(t *testing.T, options emulator.Options) scene {
	t.Helper()
	server := clitest.Server(t, options)
	return scene{clitest.NewWorkspaceWith(t, server, filepath.Join(b.folder, projectcopy.Binary)), server}
}

// onNewServer has a server with the batch's changes.
func (b batch) onNewServer(t *testing.T) scene {
	return b.on(t, emulator.Options{Contract: b.contract})
}

// onOldServer has a server without them.
func (b batch) onOldServer(t *testing.T) scene { return b.on(t, emulator.Options{}) }

// onEachServer runs a test on the last release's state: against both servers, with a refresh and without.
func (b batch) onEachServer(t *testing.T, test func(t *testing.T, s scene, refresh string)) {
	for server, open := range map[string]func(*testing.T) scene{"new server": b.onNewServer, "old server": b.onOldServer} {
		for _, refresh := range []string{"-refresh=true", "-refresh=false"} {
			t.Run(server+" "+refresh, func(t *testing.T) {
				t.Parallel()
				s := open(t)
				s.openLastRelease(t)
				test(t, s, refresh)
			})
		}
	}
}

func (s scene) openLastRelease(t *testing.T) {
	t.Helper()
	releases := released.Versions(t)
	released.Open(t, releases[len(releases)-1], s.Workspace, s.server)
}

func (s scene) named(t *testing.T, collection emulator.Collection, name string) emulator.Object {
	t.Helper()
	object, found := s.server.Named(collection, name)
	if !found {
		t.Fatalf("the server has no %q in %s", name, collection)
	}
	return object
}

func (s scene) wroteNothing(t *testing.T) {
	t.Helper()
	for _, write := range clitest.Writes(s.server) {
		t.Errorf("the server got %s %s %s, want no write", write.Method, write.Path, write.Body)
	}
}
