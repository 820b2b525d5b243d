package client

import (
	"strings"
	"testing"
)

func TestRedact(t *testing.T) {
	const key = "-----BEGIN KEY-----\nfirst-line-of-key\nsecond-line-of-key\n"
	for _, c := range []struct{ name, text, secret, want string }{
		{"plain", "bad value hunter2 given", "hunter2", "bad value (sensitive) given"},
		{"in JSON", `got {"a":"p\"\u003cw"}`, `p"<w`, `got {"a":"(sensitive)"}`},
		{"in JSON in JSON", `got p\\\"w`, `p"w`, "got (sensitive)"},
		{"in a query", "secret=a%26b+c", "a&b c", "secret=(sensitive)"},
		{"in base64", "Basic aHVudGVyMg==", "hunter2", "Basic (sensitive)=="},
		{"trimmed", "got abc.", " abc\n", "got (sensitive)."},
		{"cut short", "got 0123456789ab...", "0123456789abcdefghij", "got (sensitive)..."},
		{"one line of many", "at second-line-of-key.", key, "at (sensitive)."},
		{"no secret", "has already been taken", "", "has already been taken"},
		{"terminal codes", "a\x1b[2Jb\nc", "", "a [2Jb c"},
		{"across the cut", strings.Repeat("x", 997) + "0123456789 and more", "0123456789", strings.Repeat("x", 997) + "(sensitive)..."},
	} {
		if got := redact(c.text, []string{c.secret}); got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}
