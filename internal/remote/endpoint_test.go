package remote_test

import (
	"strings"
	"testing"
	"time"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/families"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/clitest"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/emulator"
)

func TestACertificateAfterABOMIsTrusted(t *testing.T) {
	server := clitest.Server(t)
	server.CACertificate = "\ufeff" + clitest.Certificate(t, time.Hour) + "\ufeff" + server.CACertificate
	if err := storeFor(t, server, false).Probe(t.Context(), families.AnsibleController); err != nil {
		t.Error(err)
	}
}

func TestAnEndpointEndingInAPIIsNamed(t *testing.T) {
	store := storeFor(t, clitest.Server(t, emulator.Options{SkipContractCheck: true}), false)
	store.Client.Settings.Endpoint.Path = "/api"
	if err := store.Probe(t.Context(), families.AnsibleController); err == nil || !strings.Contains(err.Error(), "ends in /api") {
		t.Errorf("got %v", err)
	}
}
