package remote_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/families"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/remote"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/emulator"
)

func TestACappedReadOnlyListIsOneRequestAndKeepsItsRows(t *testing.T) {
	t.Parallel()
	server, _ := fleetServer(t, 0)
	for i := range 501 {
		server.Insert(emulator.PluginPackages, emulator.Object{"plugin_id": fmt.Sprint("plugin-", i), "version": "1.0.0"})
	}
	rows, err := splittingStore(t, server, true).ListReadOnly(t.Context(), families.PluginPackage, nil)
	capped, isCapped := errors.AsType[*remote.CapError](err)
	if !isCapped || !strings.HasSuffix(capped.Error(), "These filters would narrow it: plugin_id.") {
		t.Errorf("got %v", err)
	}
	if len(rows) != 500 || len(server.Requests()) != 1 {
		t.Errorf("got %d rows in %d requests", len(rows), len(server.Requests()))
	}
}

func TestOtherJSONIsNoReadOnlyList(t *testing.T) {
	t.Parallel()
	for _, body := range []string{`{}`, `{"data":[{}]}`, `[{}]`} {
		server, _ := fleetServer(t, 0)
		answerWith(server, func() string { return body })
		store := storeFor(t, server, false)
		for _, f := range families.ReadOnly {
			if rows, err := store.ListReadOnly(t.Context(), f, nil); err == nil {
				t.Errorf("%s: %s passed for %d rows", f.Plural, body, len(rows))
			}
		}
	}
}

func TestAnEmptyPermissionCatalogIsRefused(t *testing.T) {
	t.Parallel()
	server, _ := fleetServer(t, 0)
	answerWith(server, func() string { return "[]" })
	store := storeFor(t, server, false)
	if _, err := store.ListReadOnly(t.Context(), families.PermissionSection, nil); err == nil {
		t.Error("an empty catalog was believed")
	}
	if _, err := store.ListReadOnly(t.Context(), families.PluginPackage, nil); err != nil {
		t.Errorf("a server may have no packages, but got %v", err)
	}
}
