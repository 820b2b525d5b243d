package emulator

import (
	"regexp"
	"slices"
	"strings"
)

var (
	secretKeys = strings.Fields(`password encrypted_password secret client_secret secret_key secret_payload encrypted_secret_payload
		token api_token access_token refresh_token bearer_token auth_token api_key private_key ssh_private_key access_key
		access_key_id secret_access_key session_token credentials_encrypted credential_secret_id credential_rule_id`)
	secretHeaders = []string{"authorization", "proxy-authorization", "x-api-key", "api-key", "x-auth-token"}
	secretText    = regexp.MustCompile(`-----BEGIN [A-Z0-9 ]*PRIVATE KEY-----|(?i:\bauthorization\s*:\s*(bearer|basic|token|apikey|digest)\s+\S)|` +
		`^(https?|rtsps?)://[^/]*@`)
)

// refuseSecrets looks at any depth of the value under a key for what could be a credential.
func (a *audit) refuseSecrets(key string, value any) {
	const code = "secret_forbidden"
	switch v := value.(type) {
	case string:
		a.expect(!secretText.MatchString(v), code, key+" holds a credential; use a credential slot")
	case []any:
		for _, item := range v {
			a.refuseSecrets(key, item)
		}
	case map[string]any:
		for name, member := range v {
			folded := strings.ToLower(strings.TrimSpace(name))
			a.expect(!slices.Contains(secretKeys, folded), code, name+" is not allowed; use a credential slot")
			if text, _ := member.(string); strings.EqualFold(key, "headers") && !isBlank(text) {
				a.expect(!slices.Contains(secretHeaders, folded), code, "the header "+name+" is not allowed; use a credential slot")
			}
			a.refuseSecrets(name, member)
		}
	}
}
