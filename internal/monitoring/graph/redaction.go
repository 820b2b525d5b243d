package graph

import (
	"regexp"
	"slices"
	"strings"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring"
)

const redacted = "[REDACTED]"

var secretKey = regexp.MustCompile(
	`(?i)authorization|cookie|(www|proxy)-authenticate|passw(or)?d|secret|token|api_?key|x-api-key|private_key|session|jwt|csrf`)

// IsMasked reports the name of a header, or of any key, whose value the agent hides from a graph.
func IsMasked(name string) bool { return secretKey.MatchString(name) }

// masked is what the agent leaves of a value that stands under a key of a signal.
func masked(key string, v value) value {
	if IsMasked(key) {
		return redacted
	}
	switch v := v.(type) {
	case monitoring.Object:
		copied := monitoring.Object{}
		for name, member := range v {
			copied[name] = masked(name, member)
		}
		return copied
	case []value:
		copied := make([]value, len(v))
		for i, element := range v {
			copied[i] = masked("", element)
		}
		return copied
	}
	return v
}

// schemes are the words after which the agent hides the next one, even where they end a longer word.
var schemes = []string{"Bearer", "bearer", "Basic", "basic", "Token", "token"}

// wordEnds are the characters at which a hidden word ends.
const wordEnds = " \"',;\r\n}]"

var (
	wordAfterScheme = regexp.MustCompile(`(` + strings.Join(schemes, "|") + `) (?:` + regexp.QuoteMeta(redacted) + `|[^` + regexp.QuoteMeta(wordEnds) + `]+)`)
	anyScheme       = regexp.MustCompile(`(?i)` + strings.Join(schemes, "|"))
)

// redact is what the agent leaves of a text: neither the secrets, nor the word after a scheme.
func redact(text string, secrets ...string) string {
	for _, secret := range secrets {
		text = strings.ReplaceAll(text, secret, redacted)
	}
	if !slices.ContainsFunc(schemes, func(scheme string) bool { return strings.Contains(text, scheme) }) {
		return text
	}
	return wordAfterScheme.ReplaceAllString(text, "$1 "+redacted)
}

// redactValue is redact for a value of any type. One that holds nothing to hide keeps its type.
func redactValue(v value, secrets []string) value {
	if seen := redact(textOf(v), secrets...); seen != textOf(v) {
		return seen
	}
	return v
}

// secretsOf returns the values that a probe sends in headers with secret-like names. The agent hides them wherever they appear.
func (c *Check) secretsOf(probe *Node) []string {
	var secrets []string
	for _, request := range probe.Requests.Items {
		for _, header := range request.Headers.Entries {
			if !IsMasked(header.Key) {
				continue
			}
			if sent, resolved := (filler{check: c, onAgent: true}).fill(header.Value.Value); resolved && sent != "" {
				secrets = append(secrets, sent)
			}
		}
	}
	return secrets
}
