package family

import (
	"crypto/x509"
	"encoding/json"
	"encoding/pem"
	"fmt"
	"net/url"
	"strings"
	"time"

	"github.com/google/uuid"
)

// The formats that Limits checks.
const (
	FormatUUID         = "uuid"
	FormatJSONObject   = "json-object"
	FormatHTTPSURL     = "https-url"
	FormatCertificates = "pem-certificates"
	FormatDateTime     = "date-time"
	FormatDuration     = "duration"
	// FormatLikelyURL only warns, because the server takes any text.
	FormatLikelyURL = "likely-url"
)

// IsUUID reports whether text is a UUID in its usual form, with hyphens.
func IsUUID(text string) bool { return len(text) == 36 && uuid.Validate(text) == nil }

func formatProblem(format, text string) string {
	switch format {
	case FormatUUID:
		if !IsUUID(text) {
			return "must be a UUID, such as 3f2b8c1e-5a47-4d09-9c36-7e1f0a8b2d54"
		}
	case FormatJSONObject:
		var members map[string]json.RawMessage
		if json.Unmarshal([]byte(text), &members) != nil || members == nil {
			return "must be a JSON object, such as jsonencode({ key = \"value\" })"
		}
	case FormatHTTPSURL:
		if _, err := url.Parse(text); err != nil {
			return "is not a well-formed URL"
		}
	case FormatCertificates:
		return certificatesProblem(text)
	case FormatDateTime:
		if _, err := time.Parse(time.RFC3339, text); err != nil {
			return "must be a time such as 2030-01-31T09:00:00Z"
		}
	case FormatDuration:
		if duration, err := time.ParseDuration(text); err != nil || duration <= 0 {
			return "must be a positive duration with a unit, such as 30s or 5m"
		}
	}
	return ""
}

// certificatesProblem leaves expiry to the server: a rule with an expired certificate must still be planned.
func certificatesProblem(text string) string {
	block, rest := pem.Decode([]byte(text))
	if block == nil {
		return "must be PEM text that starts with an unindented -----BEGIN CERTIFICATE----- line; use file() for a path"
	}
	for ; block != nil; block, rest = pem.Decode(rest) {
		if block.Type != "CERTIFICATE" {
			return fmt.Sprintf("must hold only certificates, and has a block of type %q", block.Type)
		}
		if _, err := x509.ParseCertificate(block.Bytes); err != nil {
			return "holds a certificate that cannot be read: " + err.Error()
		}
	}
	return ""
}

func looksLikeURL(text string) bool {
	parsed, err := url.Parse(text)
	return err == nil && parsed.Host != "" && (parsed.Scheme == "https" || parsed.Scheme == "http")
}

// withoutDefaultPort prints a URL as the server does. url.URL.String would also re-encode the path.
func withoutDefaultPort(text string) string {
	scheme, rest, found := strings.Cut(text, "://")
	if !found {
		return text
	}
	host, _, _ := strings.Cut(rest, "/")
	return strings.ToLower(scheme) + "://" + strings.TrimSuffix(strings.TrimSuffix(host, ":443"), ":") + rest[len(host):]
}
