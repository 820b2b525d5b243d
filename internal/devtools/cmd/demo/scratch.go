package main

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"runtime"

	"github.com/serviceradar/terraform-provider-serviceradar/provider"
)

// The path is relative to each root module, so that no character of the scratch folder's path needs quoting.
const cliSettings = `provider_installation {
  filesystem_mirror { path = "../mirror" }
}
`

var release = regexp.MustCompile(`\d+\.\d+\.\d+`)

// installProvider makes a mirror in the scratch folder, and the only place where the CLI looks.
func (t *tour) installProvider() error {
	printed, err := t.quietly(t.binary, "version")
	if err != nil {
		return err
	}
	version := cmp.Or(release.FindString(printed), "0.0.1") // a plain `go build` stamps none
	settings := filepath.Join(t.scratch, "cli.tfrc")
	t.export("TF_CLI_CONFIG_FILE", settings)
	return errors.Join(
		copyInto(filepath.Join(t.scratch, "mirror", provider.Address, version, runtime.GOOS+"_"+runtime.GOARCH), t.binary),
		os.WriteFile(settings, []byte(cliSettings), 0o600),
	)
}

// copyExample leaves behind any state that someone made in examples/demo, and moves into the copy.
func (t *tour) copyExample() error {
	t.folder = filepath.Join(t.scratch, "demo")
	return copyInto(t.folder, filepath.Join("examples", "demo", "main.tf"))
}

func copyInto(folder, file string) error {
	content, err := os.ReadFile(file)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(folder, filepath.Base(file)), content, 0o700)
}
