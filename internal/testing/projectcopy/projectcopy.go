// Package projectcopy generates and builds the provider from another contract, in a copy of the project.
package projectcopy

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/clitest"
)

// Binary is the provider's path in a copy.
const Binary = "bin/terraform-provider-serviceradar"

// Options say how a copy differs from the project.
type Options struct {
	// Name tells the copy from others that exist at the same time.
	Name string
	// Contract and Config take the place of openapi/serviceradar.yaml and generator_config.yml.
	Contract, Config []byte
	// SkipReference leaves out the reference pages, which take a build of their own.
	SkipReference bool
}

// Build returns the folder of a copy that started without gen/ and docs/. The folder is the same in every run,
// because without -trimpath Go's build cache is keyed by path.
func Build(options Options) (string, error) {
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", err
	}
	name := fmt.Sprintf("%s-%.4x", options.Name, sha256.Sum256([]byte(clitest.Root())))
	project := filepath.Join(cache, "terraform-provider-serviceradar", name)
	if err := lockUntilExit(project + ".lock"); err != nil {
		return "", err
	}
	if err := copyProject(project, options); err != nil {
		return "", err
	}
	generate := []string{"generate"}
	if options.SkipReference {
		generate = append(generate, "-skip", "cmd/reference")
	}
	if _, err := Go(project, append(generate, "./...")...); err != nil {
		return "", err
	}
	_, err = Go(project, "build", "-ldflags=-s -w", "-o", Binary, ".")
	return project, err
}

// lockUntilExit makes a second run of the same tests wait for the first.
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

func copyProject(project string, options Options) error {
	problems := []error{os.RemoveAll(project)}
	for _, folder := range []string{"openapi", "internal", "provider", "examples"} {
		problems = append(problems, os.CopyFS(filepath.Join(project, folder), os.DirFS(filepath.Join(clitest.Root(), folder))))
	}
	files := map[string][]byte{"openapi/serviceradar.yaml": options.Contract, "generator_config.yml": options.Config}
	for _, name := range []string{"go.mod", "go.sum", "main.go"} {
		content, err := os.ReadFile(filepath.Join(clitest.Root(), name))
		if err != nil {
			return err
		}
		files[name] = content
	}
	for name, content := range files {
		problems = append(problems, os.WriteFile(filepath.Join(project, name), content, 0o600))
	}
	return errors.Join(problems...)
}

// Go runs the go command in a folder, and returns its output.
func Go(folder string, arguments ...string) (string, error) {
	command := exec.Command("go", arguments...)
	command.Dir = folder
	output, err := command.CombinedOutput()
	if err != nil {
		return "", fmt.Errorf("go %s, in %s: %w\n%s", strings.Join(arguments, " "), folder, err, output)
	}
	return string(output), nil
}
