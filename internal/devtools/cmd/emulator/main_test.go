package main

import (
	"context"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestTheEnvFileHoldsWhatIsPrinted(t *testing.T) {
	ctx, stop := context.WithCancel(t.Context())
	stop()
	path := filepath.Join(t.TempDir(), "emulator.env")
	var printed strings.Builder
	if err := run(ctx, []string{"-address", "127.0.0.1:0", "-env-file", path}, &printed, io.Discard); err != nil {
		t.Fatal(err)
	}
	written, err := os.ReadFile(path)
	if err != nil || string(written) != printed.String() {
		t.Errorf("the file holds %q: %v", written, err)
	}
	for _, line := range []string{"export SERVICERADAR_AGENT_POLL='2s'", "\nexport SERVICERADAR_ENDPOINT='https://127.0.0.1:", "\n# export SERVICERADAR_CLIENT_SECRET='"} {
		if !strings.Contains(printed.String(), line) {
			t.Errorf("%q is not in %s", line, printed.String())
		}
	}
}

func TestExportQuotesForTheShell(t *testing.T) {
	if got, want := export("NAME", "it's $HOME"), `export NAME='it'\''s $HOME'`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
