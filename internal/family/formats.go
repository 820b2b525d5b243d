package family

import (
	"crypto/x509"
	"fmt"
	"net/mail"
	"net/url"
	"strings"
	"time"

	"github.com/google/uuid"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/pemtext"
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

// formats has a function for each format, which completes "The value ..." with what is wrong, or returns "".
var formats = map[string]func(text string) string{
	FormatUUID:         unless(IsUUID, "must be a UUID, such as 3f2b8c1e-5a47-4d09-9c36-7e1f0a8b2d54"),
	FormatJSONObject:   jsonObjectProblem,
	FormatHTTPSURL:     unless(parses(url.Parse), "is not a well-formed URL"),
	FormatCertificates: certificatesProblem,
	FormatDateTime:     unless(isTime(time.RFC3339), "must be a time such as 2030-01-31T09:00:00Z"),
	FormatDuration:     unless(isPositiveDuration, "must be a positive duration with a unit, such as 30s, 5m or 24h"),
	FormatLikelyURL:    func(string) string { return "" },
	"date":             unless(isTime(time.DateOnly), "must be a date such as 2030-01-31"),
	"uri":              unless(parses(url.ParseRequestURI), "is not a well-formed URI"),
	"email":            unless(parses(mail.ParseAddress), "must be an email address"),
}

// KnownFormat reports whether Limits can check a format. It is true for the empty format.
func KnownFormat(format string) bool { return format == "" || formats[format] != nil }

func formatProblem(format, text string) string {
	if check := formats[format]; check != nil {
		return check(text)
	}
	return ""
}

// unless makes a format's function, which gives the problem for any text that is not valid.
func unless(valid func(string) bool, problem string) func(string) string {
	return func(text string) string {
		if valid(text) {
			return ""
		}
		return problem
	}
}

func parses[T any](parse func(string) (T, error)) func(string) bool {
	return func(text string) bool {
		_, err := parse(text)
		return err == nil
	}
}

func isTime(layout string) func(string) bool {
	return parses(func(text string) (time.Time, error) { return time.Parse(layout, text) })
}

func isPositiveDuration(text string) bool {
	duration, err := time.ParseDuration(text)
	return err == nil && duration > 0
}

// certificatesProblem checks a CA bundle, but not its expiry: a rule with an expired certificate must still be planned.
func certificatesProblem(text string) string {
	blocks := pemtext.Blocks(text)
	if len(blocks) == 0 {
		return "must be PEM text that starts with a -----BEGIN CERTIFICATE----- line; use file() for a path"
	}
	for _, block := range blocks {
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
	afterHost := rest[len(host):]
	host = strings.TrimSuffix(host, ":443")
	host = strings.TrimSuffix(host, ":")
	return strings.ToLower(scheme) + "://" + host + afterHost
}

// Time reads one of the server's timestamps. It is the zero time for anything else.
func Time(timestamp string) time.Time {
	parsed, _ := time.Parse(time.RFC3339Nano, timestamp)
	return parsed
}
