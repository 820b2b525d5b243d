// Package clitest runs a real Terraform or OpenTofu against the emulator, for tests and benchmarks.
package clitest

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/hashicorp/go-version"
)

// Main is the TestMain of every package that runs a CLI. It keeps the developer's own settings out of the tests.
func Main(m *testing.M) {
	for _, entry := range os.Environ() {
		name, _, _ := strings.Cut(entry, "=")
		if strings.HasPrefix(name, "SERVICERADAR_") || strings.HasPrefix(name, "TF_") && !strings.HasPrefix(name, "TF_ACC") {
			_ = os.Unsetenv(name)
		}
	}
	os.Exit(Offline(m))
}

// Offline runs tests with the CLI chosen and cut off from the network, and returns their exit code.
func Offline(m *testing.M) int {
	folder, err := os.MkdirTemp("", "clitest")
	if err != nil {
		panic(err)
	}
	defer func() { _ = os.RemoveAll(folder) }()
	scratch = folder
	settings := filepath.Join(folder, "cli.tfrc")
	if err := os.WriteFile(settings, fmt.Appendf(nil, "provider_installation {\n  filesystem_mirror { path = %q }\n}\n", folder), 0o600); err != nil {
		panic(err)
	}
	variables := map[string]string{
		"TF_ACC_TERRAFORM_PATH": CLI(), "TF_CLI_CONFIG_FILE": settings, "CHECKPOINT_DISABLE": "1",
		// The CLIs spend much of a short run collecting garbage.
		"GOGC": "400",
		// Each start of a plugin otherwise makes two P-521 certificates, which takes over a third of a short run.
		"TF_DISABLE_PLUGIN_TLS": "1",
	}
	if IsOpenTofu() {
		variables["TF_ACC_PROVIDER_HOST"] = "registry.opentofu.org" // a name only; nothing is contacted
	}
	for name, value := range variables {
		_ = os.Setenv(name, value)
	}
	return m.Run()
}

var scratch string

// CLI is the program in TF_ACC_TERRAFORM_PATH, or else the terraform or tofu on PATH.
var CLI = sync.OnceValue(func() string {
	for _, candidate := range []string{os.Getenv("TF_ACC_TERRAFORM_PATH"), "terraform", "tofu"} {
		if found, err := exec.LookPath(candidate); err == nil {
			return found
		}
	}
	panic("no terraform or tofu on PATH: run the tests with `make test`, which installs one")
})

// IsOpenTofu tells the two CLIs apart.
func IsOpenTofu() bool { return strings.HasPrefix(filepath.Base(CLI()), "tofu") }

var cliVersion = sync.OnceValue(func() *version.Version {
	output, err := exec.Command(CLI(), "version", "-json").Output()
	var answer struct {
		Version string `json:"terraform_version"`
	}
	if err != nil || json.Unmarshal(output, &answer) != nil {
		panic(fmt.Sprintf("%s does not tell its version: %v", CLI(), err))
	}
	return version.Must(version.NewVersion(answer.Version))
})

// NeedsTerraform skips a test of something that OpenTofu, and Terraform before the given version, do not have.
func NeedsTerraform(t testing.TB, least string) {
	t.Helper()
	if IsOpenTofu() || cliVersion().LessThan(version.Must(version.NewVersion(least))) {
		t.Skipf("needs Terraform %s or later", least)
	}
}

// Root is the module's folder.
func Root() string { return root }

// root is looked for before any test changes the working directory.
var root = findModule()

func findModule() string {
	dir, _ := os.Getwd() // without one, each read of a project's file names its path
	for dir != filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			break
		}
		dir = filepath.Dir(dir)
	}
	return dir
}

// ProjectFile returns a file by its path from Root.
func ProjectFile(t testing.TB, path string) string {
	t.Helper()
	content, err := os.ReadFile(filepath.Join(Root(), path))
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

// Binary is the provider's executable: the one in PROVIDER_BINARY, which `make test` builds once for all packages,
// or else a fresh build.
var Binary = sync.OnceValue(func() string {
	if built := os.Getenv("PROVIDER_BINARY"); built != "" {
		return built
	}
	path := filepath.Join(scratch, "bin", "terraform-provider-serviceradar")
	build := exec.Command("go", "build", "-ldflags=-s -w", "-o", path, ".")
	build.Dir = Root()
	if output, err := build.CombinedOutput(); err != nil {
		panic(fmt.Sprintf("building the provider: %v\n%s", err, output))
	}
	return path
})
