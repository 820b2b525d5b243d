package findings

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring"
)

// What the server's secret guard looks for.
var (
	secretKeys = strings.Fields(`password encrypted_password secret client_secret secret_key secret_payload encrypted_secret_payload
		token api_token access_token refresh_token bearer_token auth_token api_key private_key ssh_private_key access_key access_key_id
		secret_access_key session_token credentials_encrypted credential_secret_id credential_rule_id`)
	secretHeaders = []string{"authorization", "proxy-authorization", "x-api-key", "api-key", "x-auth-token"}
	secretTexts   = []struct {
		what    string
		pattern *regexp.Regexp
	}{
		{"a private key", regexp.MustCompile(`-----BEGIN [A-Z0-9 ]*PRIVATE KEY-----`)},
		{"an authorization header", regexp.MustCompile(`(?i)\bauthorization\s*:\s*(bearer|basic|token|apikey|digest)\s+\S`)},
		{"a URL with a user name or password", regexp.MustCompile(`^(https?|rtsps?)://[^/]*@`)},
	}
	// passwordAsPort matches a URL whose password holds a slash. The server takes the user for its host, and stores it.
	passwordAsPort = regexp.MustCompile(`(?i)^\s*(https?|rtsps?)://[^/:\[{]*:\d*[^\d/?#{$][^@]*@`)
)

const useASlot = " Keep a credential in a serviceradar_network_credential_secret, and give it to the probe through credential_slot and " +
	"credential_bindings, or through credential_secret_id in the http shorthand."

func (l *checkLinter) secrets() {
	for stored := range l.Texts {
		if stored.Key != "" {
			l.secretEntry(stored.At, stored.At.Name(), stored.Key, stored.JSON)
		} else {
			l.secretsIn(stored.At, stored.At.Name(), stored.JSON)
		}
	}
}

// secretsIn searches decoded JSON, which stands under the given key.
func (l *checkLinter) secretsIn(at monitoring.Path, under string, document monitoring.JSON) {
	switch document := document.(type) {
	case string:
		l.secretText(at, document)
	case []monitoring.JSON:
		for _, item := range document {
			l.secretsIn(at, "", item)
		}
	case monitoring.Object:
		for _, key := range slices.Sorted(maps.Keys(document)) {
			l.secretEntry(at, under, key, document[key])
			l.secretsIn(at, key, document[key])
		}
	}
}

func (l *checkLinter) secretText(at monitoring.Path, text string) {
	if !strings.ContainsAny(text, ":-") {
		return // every pattern needs one of the two, and most text has neither
	}
	if passwordAsPort.MatchString(text) {
		l.refuse(at, "Secret in a check", "This value holds a URL with a user name and password, which would be stored in the clear."+useASlot)
		return
	}
	for _, secret := range secretTexts {
		if secret.pattern.MatchString(text) {
			l.refuse(at, "Secret in a check", "This value holds "+secret.what+", which ServiceRadar refuses to store in a check."+useASlot)
			return
		}
	}
}

func (l *checkLinter) secretEntry(at monitoring.Path, under, key string, value monitoring.JSON) {
	text, _ := value.(string)
	switch name := strings.ToLower(strings.TrimSpace(key)); {
	case slices.Contains(secretKeys, name):
		l.refuse(at, fmt.Sprintf("Key %q is refused as a secret", key),
			"ServiceRadar refuses this key anywhere in a check, whatever it holds. Use another name."+useASlot)
	case under == "headers" && slices.Contains(secretHeaders, name) && strings.TrimSpace(text) != "":
		l.refuse(at, fmt.Sprintf("Secret in header %q", key),
			"ServiceRadar refuses a header that looks like a credential, even with a placeholder for its value."+useASlot)
	}
}
