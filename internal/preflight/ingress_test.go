package preflight_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/preflight"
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
	hidden := outcome{skipped: "readiness"}
	for name, c := range map[string]struct {
		ingress   emulator.Ingress
		prepare   func(*fixture)
		want      outcome
		says      string
		retryable bool
	}{
		"404 elsewhere":        {ingress: emulator.Ingress{Elsewhere: http.StatusNotFound}, want: hidden, says: "hides /health/ready"},
		"403 elsewhere":        {ingress: emulator.Ingress{Elsewhere: http.StatusForbidden}, want: hidden},
		"login page elsewhere": {ingress: emulator.Ingress{Elsewhere: http.StatusOK}, want: hidden},
		"no backend elsewhere": {ingress: emulator.Ingress{Elsewhere: http.StatusServiceUnavailable}, want: hidden},
		"wrong secret": {
			ingress: emulator.Ingress{Elsewhere: http.StatusNotFound}, prepare: func(s *fixture) { s.useClient("not-the-right-secret") },
			want: outcome{stopsAt: "credential", skipped: "readiness"}, says: "Check client_id and client_secret",
		},
		"migrating": {
			ingress: emulator.Ingress{Elsewhere: http.StatusForbidden}, prepare: behaving(emulator.Behavior{Migrating: true}),
			want: outcome{stopsAt: "readiness"}, says: "check -wait", retryable: true,
		},
		"all that it wants":       {ingress: emulator.Ingress{ClientCertificate: certificate, Header: "X-Gate", Token: "gate-token"}, prepare: admitted, want: outcome{}},
		"no service token":        {ingress: emulator.Ingress{Header: "X-Gate", Token: "gate-token"}, want: outcome{stopsAt: "readiness"}, says: "SERVICERADAR_HEADERS"},
		"no certificate":          {ingress: emulator.Ingress{ClientCertificate: certificate}, want: outcome{stopsAt: "tls"}, says: "SERVICERADAR_CLIENT_CERTIFICATE"},
		"another certificate":     {ingress: emulator.Ingress{ClientCertificate: other}, prepare: admitted, want: outcome{stopsAt: "tls"}, says: "trusts its issuer"},
		"no certificate, by HTTP": {ingress: emulator.Ingress{ClientCertificate: certificate, RefusesOverHTTP: true}, want: outcome{stopsAt: "readiness"}, says: "SERVICERADAR_CLIENT_CERTIFICATE"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := newFixture(t)
			if c.prepare != nil {
				c.prepare(s)
			}
			s.Configure(func(b *emulator.Behavior) { b.Ingress = c.ingress })
			report := preflight.Once(t.Context(), s.store(t), nil)
			if outcomeOf(report) != c.want || report.OK != (c.want.stopsAt == "") || !strings.Contains(report.String(), c.says) {
				t.Fatalf("want %+v and %q, got %+v:\n%s", c.want, c.says, outcomeOf(report), report)
			}
			if waits := waitsAgain(t, s, nil); waits != c.retryable {
				t.Errorf("Wait tries again: %t, want %t", waits, c.retryable)
			}
		})
	}
}
