package clitest

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/emulator"
	"github.com/serviceradar/terraform-provider-serviceradar/provider"
)

// Workspace is a folder in which a test types commands as an operator does, with the provider as a process of its
// own. It serves what terraform-plugin-testing cannot show: warnings, saved plans, logs and signals.
type Workspace struct {
	Dir string
	// Env is added to every command's environment. It starts with the server's endpoint, CA and token.
	Env map[string]string

	t testing.TB
}

// RequiredProviders is the block that every root module needs.
const RequiredProviders = "terraform {\n  required_providers {\n    serviceradar = { source = \"" + provider.Address + "\" }\n  }\n}\n"

// NewWorkspace returns an empty folder that needs no `init`.
func NewWorkspace(t testing.TB, server *emulator.Server) *Workspace {
	t.Helper()
	return NewWorkspaceWith(t, server, Binary())
}

// NewWorkspaceWith is NewWorkspace for another build of the provider.
func NewWorkspaceWith(t testing.TB, server *emulator.Server, binary string) *Workspace {
	t.Helper()
	w := &Workspace{Dir: t.TempDir(), Env: server.Env(), t: t}
	w.UseBinary(binary)
	return w
}

// NewBareWorkspace returns an empty folder that knows neither a server nor the provider.
func NewBareWorkspace(t testing.TB) *Workspace {
	t.Helper()
	return &Workspace{Dir: t.TempDir(), Env: map[string]string{}, t: t}
}

// UseEmptyHome leaves the CLI with no settings, so that it finds only a provider that is installed there.
func (w *Workspace) UseEmptyHome() {
	w.t.Helper()
	w.Env["HOME"] = filepath.Join(w.t.TempDir(), "my home")
	w.must(os.Mkdir(w.Env["HOME"], 0o755))
	for _, name := range []string{"TF_CLI_CONFIG_FILE", "XDG_CONFIG_HOME", "XDG_DATA_HOME"} {
		w.Env[name] = ""
	}
}

// UseBinary has the CLI start another build of the provider.
func (w *Workspace) UseBinary(path string) {
	w.t.Helper()
	folder := w.t.TempDir()
	w.Env["TF_CLI_CONFIG_FILE"] = filepath.Join(folder, "cli.tfrc")
	w.must(os.WriteFile(w.Env["TF_CLI_CONFIG_FILE"], fmt.Appendf(nil,
		"provider_installation {\n  dev_overrides { %q = %q }\n  filesystem_mirror { path = %q }\n}\n",
		provider.Address, filepath.Dir(path), folder), 0o600))
}

func (w *Workspace) must(err error) {
	w.t.Helper()
	if err != nil {
		w.t.Fatal(err)
	}
}

// Configure writes main.tf, with RequiredProviders in front.
func (w *Workspace) Configure(config string) {
	w.t.Helper()
	w.Write("main.tf", RequiredProviders+config)
}

// Write puts a file in the folder.
func (w *Workspace) Write(name, content string) {
	w.t.Helper()
	w.must(os.MkdirAll(filepath.Dir(filepath.Join(w.Dir, name)), 0o755))
	w.must(os.WriteFile(filepath.Join(w.Dir, name), []byte(content), 0o600))
}

// Read returns a file of the folder.
func (w *Workspace) Read(name string) string {
	w.t.Helper()
	content, err := os.ReadFile(filepath.Join(w.Dir, name))
	w.must(err)
	return string(content)
}

// Command prepares any program to run in the folder.
func (w *Workspace) Command(program string, arguments ...string) *exec.Cmd {
	command := exec.CommandContext(w.t.Context(), program, arguments...)
	command.Dir = w.Dir
	command.Env = append(os.Environ(), "TF_INPUT=0", "TF_IN_AUTOMATION=1", "TF_CLI_ARGS=-no-color")
	for name, value := range w.Env {
		command.Env = append(command.Env, name+"="+value)
	}
	return command
}

// Exec runs any program to its end.
func (w *Workspace) Exec(program string, arguments ...string) Result {
	w.t.Helper()
	command := w.Command(program, arguments...)
	var stdout, stderr strings.Builder
	command.Stdout, command.Stderr = &stdout, &stderr
	if _, exited := errors.AsType[*exec.ExitError](command.Run()); !exited && command.ProcessState == nil {
		w.t.Fatalf("cannot start %s", program)
	}
	return Result{
		Stdout: stdout.String(), Output: stdout.String() + stderr.String(), Process: command.ProcessState,
		command: filepath.Base(program) + " " + strings.Join(arguments, " "), input: w.input(program), t: w.t,
	}
}

// input returns the variables and the configuration that a program runs with and, of a shell script, its text.
func (w *Workspace) input(program string) []string {
	w.t.Helper()
	input := slices.Collect(maps.Values(w.Env))
	files, err := filepath.Glob(filepath.Join(w.Dir, "*.tf"))
	w.must(err)
	if filepath.IsAbs(program) && filepath.Ext(program) == ".sh" {
		files = append(files, program)
	}
	for _, file := range files {
		if content, err := os.ReadFile(file); err == nil { // a test may have made a file unreadable on purpose
			input = append(input, string(content))
		}
	}
	return input
}

// Run runs the CLI.
func (w *Workspace) Run(arguments ...string) Result {
	w.t.Helper()
	return w.Exec(CLI(), arguments...)
}

// Apply runs `apply -auto-approve`.
func (w *Workspace) Apply(arguments ...string) Result {
	w.t.Helper()
	return w.Run(append([]string{"apply", "-auto-approve"}, arguments...)...)
}

// Settled fails the test unless a plan is empty.
func (w *Workspace) Settled(arguments ...string) Result {
	w.t.Helper()
	return w.Run(append([]string{"plan", "-detailed-exitcode"}, arguments...)...).Succeeds()
}

// State returns the attributes of each resource and data source of the root module, by address.
func (w *Workspace) State() map[string]emulator.Object {
	w.t.Helper()
	var state tfjson.State
	state.UseJSONNumber(true)
	w.must(json.Unmarshal([]byte(w.Run("show", "-json").Succeeds().Stdout), &state))
	resources := map[string]emulator.Object{}
	if state.Values != nil {
		for _, resource := range state.Values.RootModule.Resources {
			resources[resource.Address] = resource.AttributeValues
		}
	}
	return resources
}

// Plan saves a plan as the file "tfplan", and returns it.
func (w *Workspace) Plan(arguments ...string) *tfjson.Plan {
	w.t.Helper()
	w.Run(append([]string{"plan", "-out=tfplan"}, arguments...)...).Succeeds()
	var plan tfjson.Plan
	w.must(json.Unmarshal([]byte(w.Run("show", "-json", "tfplan").Succeeds().Stdout), &plan))
	return &plan
}
