package lint

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/families"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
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

func (c *check) secrets() {
	for i := range c.Attribute().Fields {
		argument := family.Member(c.Object, i)
		if a := argument.Attribute(); a.Mode == family.Computed || families.DeclarativeCheck.Attribute(a.Name) == nil {
			continue
		}
		argument.Walk(func(v family.View) {
			for key, entry := range family.AsMap(family.AsText)(v).All() {
				c.secretEntry(entry, v.Attribute().Name, key, entry.Text())
			}
			if text := family.AsText(v); v.Attribute().IsOpen() || v.Attribute().IsJSON() {
				c.secretsIn(v, v.Attribute().Name, v.Sent())
			} else if !text.Raw().IsNull() {
				c.secretsIn(v, "", text.Value())
			}
		})
	}
}

// secretsIn searches decoded JSON, which stands under the given key.
func (c *check) secretsIn(at family.Viewer, under string, document any) {
	switch held := document.(type) {
	case string:
		if passwordAsPort.MatchString(held) {
			c.refuse(at, "Secret in a check", "This value holds a URL with a user name and password, which would be stored in the clear."+useASlot)
			return
		}
		for _, secret := range secretTexts {
			if strings.ContainsAny(held, ":-") && secret.pattern.MatchString(held) {
				c.refuse(at, "Secret in a check", "This value holds "+secret.what+", which ServiceRadar refuses to store in a check."+useASlot)
				return
			}
		}
	case []any:
		for _, item := range held {
			c.secretsIn(at, "", item)
		}
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(held)) {
			text, _ := held[key].(string)
			c.secretEntry(at, under, key, text)
			c.secretsIn(at, key, held[key])
		}
	}
}

func (c *check) secretEntry(at family.Viewer, under, key, text string) {
	switch lower := strings.ToLower(strings.TrimSpace(key)); {
	case slices.Contains(secretKeys, lower):
		c.refuse(at, fmt.Sprintf("Key %q is refused as a secret", key), "ServiceRadar refuses this key anywhere in a check, whatever it holds. Use another name."+useASlot)
	case under != request.Headers().Attribute().Name:
	case slices.Contains(secretHeaders, lower) && strings.TrimSpace(text) != "":
		c.refuse(at, fmt.Sprintf("Secret in header %q", key), "ServiceRadar refuses a header that looks like a credential, even with a placeholder for its value."+useASlot)
	}
}
