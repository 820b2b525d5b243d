package shapes

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/clitest"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/emulator"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/shapes/invented"
)

func TestMain(m *testing.M) { clitest.Main(m) }

const binaryInCopy = "bin/terraform-provider-serviceradar"

// builtCopy returns the folder of a copy that started without gen/ and docs/. The folder is the same in every run,
// because Go's build cache is keyed by path.
var builtCopy = sync.OnceValues(func() (string, error) {
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", err
	}
	project := filepath.Join(cache, "terraform-provider-serviceradar", fmt.Sprintf("shapes-%.4x", sha256.Sum256([]byte(clitest.Root()))))
	if err := lockUntilExit(project + ".lock"); err != nil {
		return "", err
	}
	if err := copyProject(project); err != nil {
		return "", err
	}
	if _, err := goIn(project, "generate", "./..."); err != nil {
		return "", err
	}
	_, err = goIn(project, "build", "-ldflags=-s -w", "-o", binaryInCopy, ".")
	return project, err
})

// lockUntilExit makes a second run of these tests wait for the first.
func lockUntilExit(path string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	descriptor, err := syscall.Open(path, syscall.O_CREAT|syscall.O_RDWR|syscall.O_CLOEXEC, 0o600)
	if err != nil {
		return err
	}
	return syscall.Flock(descriptor, syscall.LOCK_EX)
}

func copyProject(project string) error {
	problems := []error{os.RemoveAll(project)}
	for _, folder := range []string{"openapi", "internal", "provider", "examples"} {
		problems = append(problems, os.CopyFS(filepath.Join(project, folder), os.DirFS(filepath.Join(clitest.Root(), folder))))
	}
	for _, name := range []string{"go.mod", "go.sum", "main.go", "generator_config.yml"} {
		content, err := os.ReadFile(filepath.Join(clitest.Root(), name))
		if err != nil {
			return err
		}
		if name == "generator_config.yml" {
			content = []byte(invented.Config(string(content)))
		}
		problems = append(problems, os.WriteFile(filepath.Join(project, name), content, 0o600))
	}
	return errors.Join(append(problems, os.WriteFile(filepath.Join(project, "openapi/serviceradar.yaml"), invented.Contract(), 0o600))...)
}

func goIn(project string, arguments ...string) (string, error) {
	command := exec.Command("go", arguments...)
	command.Dir = project
	output, err := command.CombinedOutput()
	if err != nil {
		return "", fmt.Errorf("go %s, in the copy: %w\n%s", strings.Join(arguments, " "), err, output)
	}
	return string(output), nil
}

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
	return scene{clitest.NewWorkspaceWith(t, server, inCopy(t, binaryInCopy)), server, t}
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
	adopted.Exec(inCopy(s.t, binaryInCopy), "export", "-out", adopted.Dir).Succeeds()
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
