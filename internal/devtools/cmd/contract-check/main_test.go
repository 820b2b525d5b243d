package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/client"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/devtools/git"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/devtools/upstream"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/emulator"
	"github.com/serviceradar/terraform-provider-serviceradar/openapi"
)

func expect(t *testing.T, code int, phrase string, arguments ...string) {
	t.Helper()
	var output strings.Builder
	if got := run(t.Context(), arguments, &output, &output); got != code || !strings.Contains(output.String(), phrase) {
		t.Errorf("exited with %d, want %d and %q:\n%s", got, code, phrase, &output)
	}
}

func forgetServer(t *testing.T) {
	t.Helper()
	for _, setting := range []string{"endpoint", "api_key", "client_id", "client_secret"} {
		t.Setenv(client.Variable(setting), "")
	}
}

func write(t *testing.T, path string, text []byte) {
	t.Helper()
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, text, 0o600)); err != nil {
		t.Fatal(err)
	}
}

// withNewDefault is the contract with another default for a repository's git_ref.
func withNewDefault() []byte {
	return bytes.Replace(openapi.Contract, []byte("default: main"), []byte("default: stable"), 1)
}

func TestServer(t *testing.T) {
	server, err := emulator.Start(emulator.Options{})
	if err != nil {
		t.Fatal(err)
	}
	defer server.Close()
	forgetServer(t)
	expect(t, 2, "SERVICERADAR_ENDPOINT")
	for name, value := range server.Env() {
		t.Setenv(name, value)
	}
	expect(t, 0, "matches the contract", "-document", "", "-upstream", "") // as make calls it
	server.Configure(func(b *emulator.Behavior) { b.Missing = []emulator.Collection{emulator.Repositories} })
	expect(t, 1, "does not match the contract")
}

func TestDocument(t *testing.T) {
	forgetServer(t)
	path := filepath.Join(t.TempDir(), "their document.yaml")
	expect(t, 2, "their document.yaml", "-document", path)
	write(t, path, openapi.Contract)
	expect(t, 0, "The document matches the contract", "-document", path)
	write(t, path, withNewDefault())
	expect(t, 1, "`AnsibleRepositoryCreate.git_ref`: the published default is `\"stable\"`", "-document", path)
	expect(t, 2, "give -document FILE", path)
	expect(t, 2, "give -document FILE", "-document", path, "-upstream", ".")
}

func TestUpstream(t *testing.T) {
	forgetServer(t)
	checkout := t.TempDir()
	inCheckout := func(arguments ...string) {
		t.Helper()
		identity := []string{"-c", "user.name=Test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"}
		if _, err := git.Repository(checkout).Line(t.Context(), append(identity, arguments...)...); err != nil {
			t.Fatal(err)
		}
	}
	commitWith := func(contract []byte) {
		t.Helper()
		document, err := openapi.Read(contract)
		if err != nil {
			t.Fatal(err)
		}
		text, err := json.Marshal(document)
		if err != nil {
			t.Fatal(err)
		}
		write(t, filepath.Join(checkout, upstream.DocumentPath), text)
		inCheckout("add", "--all")
		inCheckout("commit", "--quiet", "--message", "Change")
	}
	expect(t, 2, "openapi.json", "-upstream", checkout)

	sources, err := upstream.ReadSources(openapi.Sources)
	if err != nil {
		t.Fatal(err)
	}
	fileOf := func(source upstream.Source) string {
		return filepath.Join(checkout, strings.ReplaceAll(source.Path, "*", "x"))
	}
	for _, source := range sources {
		write(t, fileOf(source), nil)
	}
	inCheckout("init", "--quiet")
	commitWith(openapi.Contract)
	expect(t, 0, "## Source files", "-upstream", checkout)

	commitWith(withNewDefault())
	expect(t, 1, "the published default", "-upstream", checkout)

	if err := os.Remove(fileOf(sources[0])); err != nil {
		t.Fatal(err)
	}
	commitWith(openapi.Contract)
	expect(t, 1, "`"+sources[0].Path+"`: moved or deleted", "-upstream", checkout)
}
