package main

import (
	"strings"
	"testing"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/client"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/emulator"
)

func TestExitCodes(t *testing.T) {
	server, err := emulator.Start(emulator.Options{})
	if err != nil {
		t.Fatal(err)
	}
	defer server.Close()
	expect := func(code int, phrase string) {
		t.Helper()
		var output strings.Builder
		if got := run(t.Context(), &output, &output); got != code || !strings.Contains(output.String(), phrase) {
			t.Errorf("exited with %d, want %d and %q:\n%s", got, code, phrase, &output)
		}
	}
	for _, setting := range []string{"endpoint", "api_key", "client_id", "client_secret"} {
		t.Setenv(client.Variable(setting), "")
	}
	expect(2, "SERVICERADAR_ENDPOINT")
	for name, value := range server.Env() {
		t.Setenv(name, value)
	}
	expect(0, "matches the contract")
	server.Configure(func(b *emulator.Behavior) { b.Missing = []emulator.Collection{emulator.Repositories} })
	expect(1, "does not match the contract")
}
