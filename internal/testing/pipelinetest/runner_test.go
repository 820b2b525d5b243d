package pipelinetest

import (
	"archive/zip"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/clitest"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/emulator"
	"github.com/serviceradar/terraform-provider-serviceradar/provider"
)

const (
	program  = "terraform-provider-serviceradar"
	version  = "1.2.3"
	platform = runtime.GOOS + "_" + runtime.GOARCH
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func inRepository(path string) string { return filepath.Join(clitest.Root(), path) }

// newUser is someone with an empty home folder, no CLI settings, and no way out to the network.
func newUser(t *testing.T, server *emulator.Server) *clitest.Workspace {
	t.Helper()
	w := clitest.NewWorkspace(t, server)
	w.UseEmptyHome()
	w.Env["HTTPS_PROXY"] = startProxy(t, server).URL
	w.Env["NO_PROXY"], w.Env["no_proxy"] = "", ""
	w.Env["TERRAFORM"] = clitest.CLI()
	return w
}

func startProxy(t *testing.T, server *emulator.Server) *emulator.Proxy {
	t.Helper()
	proxy, err := emulator.StartProxy(server)
	must(t, err)
	t.Cleanup(proxy.Close)
	return proxy
}

// newRunner is a new user who has the provider installed, and a copy of a folder of examples/.
func newRunner(t *testing.T, server *emulator.Server, example string) *clitest.Workspace {
	t.Helper()
	w := newUser(t, server)
	link(t, filepath.Dir(clitest.Binary()), filepath.Join(plugins(w), provider.Address, version, platform))
	copyExample(t, example, w.Dir)
	return w
}

// plugins is the folder in which both CLIs look for providers without being told to.
func plugins(w *clitest.Workspace) string {
	return filepath.Join(w.Env["HOME"], ".terraform.d", "plugins")
}

func link(t *testing.T, target, name string) {
	t.Helper()
	must(t, os.MkdirAll(filepath.Dir(name), 0o755))
	must(t, os.Symlink(target, name))
}

// copyExample leaves behind whatever running the example in place has made.
func copyExample(t *testing.T, example, to string) {
	t.Helper()
	source := os.DirFS(inRepository(filepath.Join("examples", example)))
	must(t, fs.WalkDir(source, ".", func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir():
			return os.MkdirAll(filepath.Join(to, path), 0o755)
		case !strings.HasSuffix(path, ".tf") && !strings.HasSuffix(path, ".tftest.hcl"):
			return nil
		}
		content, err := fs.ReadFile(source, path)
		return errors.Join(err, os.WriteFile(filepath.Join(to, path), content, 0o600))
	}))
}

// writeZip packs the provider as `make dist` does, without the minutes that compiling for a release takes.
func writeZip(t *testing.T, folder, platform string, binary []byte) string {
	t.Helper()
	must(t, os.MkdirAll(folder, 0o755))
	file, err := os.Create(filepath.Join(folder, fmt.Sprintf("%s_%s_%s.zip", program, version, platform)))
	must(t, err)
	archive := zip.NewWriter(file)
	header := &zip.FileHeader{Name: program + "_v" + version, Method: zip.Store}
	header.SetMode(0o755)
	entry, err := archive.CreateHeader(header)
	must(t, err)
	_, err = entry.Write(binary)
	must(t, errors.Join(err, archive.Close(), file.Close()))
	return file.Name()
}

func providerBytes(t *testing.T) []byte {
	t.Helper()
	binary, err := os.ReadFile(clitest.Binary())
	must(t, err)
	return binary
}

// unpack returns the text of every entry of a saved plan.
func unpack(t *testing.T, plan string) string {
	t.Helper()
	archive, err := zip.OpenReader(plan)
	must(t, err)
	defer func() { _ = archive.Close() }()
	var text strings.Builder
	for _, entry := range archive.File {
		content, err := fs.ReadFile(archive, entry.Name)
		must(t, err)
		text.Write(content)
	}
	return text.String()
}

// refuseLeaks fails the test if any place holds any secret.
func refuseLeaks(t *testing.T, places map[string]string, secrets ...string) {
	t.Helper()
	for place, text := range places {
		if text == "" {
			t.Errorf("%s is empty, so searching it shows nothing", place)
		}
		for _, secret := range secrets {
			if strings.Contains(text, secret) {
				t.Errorf("%s holds %q", place, secret)
			}
		}
	}
}

func named(t *testing.T, server *emulator.Server, collection emulator.Collection, name string) emulator.Object {
	t.Helper()
	object, found := server.Named(collection, name)
	if !found {
		t.Fatalf("the server has no %q among its %s", name, collection)
	}
	return object
}
