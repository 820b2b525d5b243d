package check_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/check"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/emulator"
)

func TestBehindAnIngress(t *testing.T) {
	t.Parallel()
	certificate, key, err := emulator.NewClientCertificate()
	other, _, otherErr := emulator.NewClientCertificate()
	if err != nil || otherErr != nil {
		t.Fatal(err, otherErr)
	}
	admitted := func(s *fixture) {
		s.useClient(s.ClientSecret)
		s.arguments.ClientCertificate, s.arguments.ClientKey, s.arguments.Headers = certificate, key, map[string]string{"x-gate": "gate-token"}
	}
	const hidden = "ooooso ooooooooooooo"
	for name, c := range map[string]struct {
		ingress       emulator.Ingress
		prepare       func(*fixture)
		outline, says string
		retryable     bool
	}{
		"404 elsewhere":        {ingress: emulator.Ingress{Elsewhere: http.StatusNotFound}, outline: hidden, says: "hides /health/ready"},
		"403 elsewhere":        {ingress: emulator.Ingress{Elsewhere: http.StatusForbidden}, outline: hidden},
		"login page elsewhere": {ingress: emulator.Ingress{Elsewhere: http.StatusOK}, outline: hidden},
		"no backend elsewhere": {ingress: emulator.Ingress{Elsewhere: http.StatusServiceUnavailable}, outline: hidden},
		"wrong secret": {
			ingress: emulator.Ingress{Elsewhere: http.StatusNotFound}, prepare: func(s *fixture) { s.useClient("not-the-right-secret") },
			outline: "oooosf sssssssssssss", says: "Check client_id and client_secret",
		},
		"migrating": {
			ingress: emulator.Ingress{Elsewhere: http.StatusForbidden}, prepare: behaving(emulator.Behavior{Migrating: true}),
			outline: "oooofs sssssssssssss", says: "check -wait", retryable: true,
		},
		"all that it wants":       {ingress: emulator.Ingress{ClientCertificate: certificate, Header: "X-Gate", Token: "gate-token"}, prepare: admitted, outline: "oooooo ooooooooooooo"},
		"no service token":        {ingress: emulator.Ingress{Header: "X-Gate", Token: "gate-token"}, outline: "oooofs sssssssssssss", says: "SERVICERADAR_HEADERS"},
		"no certificate":          {ingress: emulator.Ingress{ClientCertificate: certificate}, outline: "ooofss sssssssssssss", says: "SERVICERADAR_CLIENT_CERTIFICATE"},
		"another certificate":     {ingress: emulator.Ingress{ClientCertificate: other}, prepare: admitted, outline: "ooofss sssssssssssss", says: "trusts its issuer"},
		"no certificate, by HTTP": {ingress: emulator.Ingress{ClientCertificate: certificate, RefusesOverHTTP: true}, outline: "oooofs sssssssssssss", says: "SERVICERADAR_CLIENT_CERTIFICATE"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := newFixture(t)
			if c.prepare != nil {
				c.prepare(s)
			}
			s.Configure(func(b *emulator.Behavior) { b.Ingress = c.ingress })
			report := check.Once(t.Context(), s.store(t), nil)
			if outline(report) != c.outline || report.OK == strings.Contains(c.outline, "f") || !strings.Contains(report.String(), c.says) {
				t.Fatalf("want %s and %q, got %s:\n%s", c.outline, c.says, outline(report), report)
			}
			if waits := waitsAgain(t, s, nil); waits != c.retryable {
				t.Errorf("Wait tries again: %t, want %t", waits, c.retryable)
			}
		})
	}
}
