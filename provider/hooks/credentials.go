package hooks

import (
	"regexp"
	"strings"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/families"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
)

// Credentials describes a JSON attribute that can hold passwords as plain text, and references to secrets.
type Credentials struct {
	Attribute string
	// ReferencePrefix is followed by the ID of an object of Referenced.
	ReferencePrefix string
	Referenced      *family.Family
}

var paramsCredentials = &Credentials{
	Attribute:       families.PluginAssignmentFields.Params.Name(),
	ReferencePrefix: "credentialref:network-credential-secret:", Referenced: families.NetworkCredentialSecret,
}

// No schema marks these passwords, so the patterns err towards hiding a value.
var (
	wordStart     = regexp.MustCompile(`([a-z0-9])([A-Z])`)
	notLetters    = regexp.MustCompile(`[^a-z]+`)
	passwordWords = regexp.MustCompile(`pass_?(word|wd|phrase|code)|secret|token|cookie|credential|authorization|community|bearer|connection_?string|` +
		`(api|access|private|priv|auth|license|licence|signing|encryption|shared|client|app|account|ssh|tls|master|routing|integration)_?key|session_?(id|key)|` +
		`_(pass|pwd|pw|psk|pin|jwt|dsn)_|_auth_$`)
	// aboutAPassword matches names such as token_url, which say where or how a password is used.
	aboutAPassword  = regexp.MustCompile(`_(url|uri|endpoint|file|path|name|username|user|type|kind|method|mode|field|ttl|seconds|ms|length|count)_$|^_(max|min)_|_credential_(secret_)?id_$`)
	passwordInText  = regexp.MustCompile(`(?i)://[^/\s:@]*:[^/\s]+@|[?&;][\w-]*(password|pwd|secret|token|api[_-]?key)=[^&;\s]|PRIVATE KEY-----|^(bearer|basic) [\w+/=.~-]{12,}\s*$`)
	opaqueReference = regexp.MustCompile(`^(credentialref|secretref):\S+$`)
)

// NamesPassword reports whether a key is one under which people keep a password, however it is spelt.
func (*Credentials) NamesPassword(key string) bool {
	words := notLetters.ReplaceAllString("_"+strings.ToLower(wordStart.ReplaceAllString(key, "${1}_$2"))+"_", "_")
	return (passwordWords.MatchString(words) || passwordWords.MatchString(strings.ReplaceAll(words, "_", ""))) && !aboutAPassword.MatchString(words)
}

// IsPassword reports whether text must be hidden, given whether its key names a password.
func (*Credentials) IsPassword(text string, named bool) bool {
	return strings.TrimSpace(text) != "" && !opaqueReference.MatchString(text) && (named || passwordInText.MatchString(text))
}
