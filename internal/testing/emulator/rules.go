package emulator

import (
	"bytes"
	"cmp"
	"crypto/x509"
	"encoding/pem"
	"time"
)

func ruleFamily() *family {
	return &family{
		order:        byPriorityThenAge,
		unique:       [][]string{{"provider", "scope_type", "scope_value", "name"}},
		secretFields: []string{"secret_id"},
		versioned:    true,
		validate:     validateRule,
		guard:        guardEnabledThenUse("credential_rule"),
	}
}

func byPriorityThenAge(a, b *row) int {
	return cmp.Or(
		cmp.Compare(a.fields.integer("priority"), b.fields.integer("priority")),
		byText("inserted_at")(a, b),
		cmp.Compare(a.age, b.age),
	)
}

// validateRule checks the merged row, so a stored certificate that has expired fails a PATCH of any field.
func validateRule(c *call, _, after *row) *reply {
	bundle := after.fields.Text("ca_bundle_pem")
	switch {
	case !isDeviceQuery(after.fields.Text("target_query")):
		return invalidField("target_query", "is not a valid SRQL device query")
	case bundle == "":
		return nil
	case after.fields["server_cert_fingerprint"] != nil:
		return invalidField("ca_bundle_pem", "cannot be combined with server_cert_fingerprint")
	}
	if problem := bundleProblem([]byte(bundle), c.server.clock.now()); problem != "" {
		return invalidField("ca_bundle_pem", problem)
	}
	return nil
}

func bundleProblem(bundle []byte, now time.Time) string {
	const notCertificates = "must hold only PEM certificates"
	// Counting blocks catches the broken ones, which the decoder passes over.
	for range max(bytes.Count(bundle, []byte("-----BEGIN")), 1) {
		var block *pem.Block
		if block, bundle = pem.Decode(bundle); block == nil || block.Type != "CERTIFICATE" {
			return notCertificates
		}
		certificate, err := x509.ParseCertificate(block.Bytes)
		if err != nil {
			return notCertificates
		}
		if now.After(certificate.NotAfter) {
			return "contains an expired certificate"
		}
	}
	return ""
}

// TestRule records a test of a rule, as when someone runs one in the UI. It panics on an unknown ID.
func (s *Server) TestRule(id, status string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	t, rule := s.mustFind(id, Rules)
	s.replace(t, rule, rule.with(Object{
		"last_test_status":  status,
		"last_tested_at":    s.clock.stampAfter(rule.fields.Text("last_tested_at")),
		"last_test_message": "Test result: " + status,
	}))
}
