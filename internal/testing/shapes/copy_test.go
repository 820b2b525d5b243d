package shapes

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"testing"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/clitest"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/emulator"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/projectcopy"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/shapes/invented"
)

func TestMain(m *testing.M) { clitest.Main(m) }

// builtCopy returns the folder of a copy of the project that has the invented families and fields.
var builtCopy = sync.OnceValues(func() (string, error) {
	config, err := os.ReadFile(filepath.Join(clitest.Root(), "generator_config.yml"))
	if err != nil {
		return "", err
	}
	return projectcopy.Build(projectcopy.Options{Name: "shapes", Contract: invented.Contract(), Config: []byte(invented.Config(string(config)))})
})

func inCopy(t *testing.T, path string) string {
	t.Helper()
	project, err := builtCopy()
	if err != nil {
		t.Fatal(err)
	}
	return filepath.Join(project, path)
}

// scene is a workspace that runs the copy's provider, and a server that follows the copy's contract.
type scene struct {
	*clitest.Workspace
	server *emulator.Server
	t      *testing.T
}

func newScene(t *testing.T) scene {
	t.Helper()
	return sceneOn(t, clitest.Server(t, emulator.Options{Contract: invented.Contract()}))
}

func sceneOn(t *testing.T, server *emulator.Server) scene {
	t.Helper()
	return scene{clitest.NewWorkspaceWith(t, server, inCopy(t, projectcopy.Binary)), server, t}
}

// only returns the one object of a collection.
func (s scene) only(collection emulator.Collection) emulator.Object {
	s.t.Helper()
	objects := s.server.Objects(collection)
	if len(objects) != 1 {
		s.t.Fatalf("the server holds %d %s, want 1", len(objects), collection)
	}
	return objects[0]
}

// holds checks fields of a collection's one object, which are given as a JSON object.
func (s scene) holds(collection emulator.Collection, fields string) {
	s.t.Helper()
	clitest.Has(s.t, s.only(collection), object(s.t, fields))
}

// exported runs export into a new workspace, and checks that applying it only imports that many objects.
func (s scene) exported(objects int) scene {
	s.t.Helper()
	adopted := sceneOn(s.t, s.server)
	s.server.ResetRequests()
	adopted.Exec(inCopy(s.t, projectcopy.Binary), "export", "-out", adopted.Dir).Succeeds()
	adopted.Apply().Succeeds(fmt.Sprintf("Plan: %d to import, 0 to add, 0 to change, 0 to destroy.", objects))
	for _, write := range clitest.Writes(s.server) {
		if write.Path != courierSearch {
			s.t.Errorf("adopting sent %s %s", write.Method, write.Path)
		}
	}
	return adopted
}

// says checks that a text has the phrases in order, however its lines are broken.
func says(t *testing.T, text string, phrases ...string) {
	t.Helper()
	if !clitest.Phrases(phrases...).MatchString(text) {
		t.Errorf("want %q, in this order, in:\n%s", phrases, text)
	}
}

func object(t *testing.T, text string) (fields emulator.Object) {
	t.Helper()
	if err := json.Unmarshal([]byte(text), &fields); err != nil {
		t.Fatalf("%v in %s", err, text)
	}
	return fields
}
