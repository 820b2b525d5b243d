package client

import (
	"encoding/base64"
	"encoding/json"
	"net/url"
	"strconv"
	"strings"
	"unicode"
)

const (
	// fragmentLength is the shortest run from a secret that is hidden. A server may cut an echo short or break its lines.
	fragmentLength = 8
	maxShownBytes  = 1000
)

// redact makes a server's text fit to show: without secrets or control characters, and of bounded length.
func redact(text string, secrets []string) string {
	// Far more text is searched than is shown, so that a secret that straddles the visible end is still recognised.
	text = text[:min(len(text), 64*maxShownBytes)]
	hidden := secretBytes(text, secrets)
	var shown strings.Builder
	for i := range len(text) {
		if shown.Len() >= maxShownBytes {
			shown.WriteString("...")
			break
		}
		if !hidden[i] {
			shown.WriteByte(text[i])
		} else if i == 0 || !hidden[i-1] {
			shown.WriteString("(sensitive)")
		}
	}
	return strings.TrimSpace(strings.Map(controlToSpace, shown.String()))
}

func controlToSpace(c rune) rune {
	if unicode.IsControl(c) {
		return ' '
	}
	return c
}

// secretBytes reports, for each byte of the text, whether it is part of a fragment of a secret.
func secretBytes(text string, secrets []string) []bool {
	hidden := make([]bool, len(text))
	for length, runs := range secretFragments(secrets) {
		for start := 0; start+length <= len(text); start++ {
			if !runs[text[start:start+length]] {
				continue
			}
			for i := range length {
				hidden[start+i] = true
			}
		}
	}
	return hidden
}

// secretFragments returns, by length, the runs of each secret in every spelling that an echo may have.
func secretFragments(secrets []string) map[int]map[string]bool {
	runs := map[int]map[string]bool{}
	for _, secret := range secrets {
		for _, encoding := range encodings(secret) {
			length := min(len(encoding), fragmentLength)
			if length == 0 {
				continue
			}
			if runs[length] == nil {
				runs[length] = map[string]bool{}
			}
			for start := 0; start+length <= len(encoding); start++ {
				runs[length][encoding[start:start+length]] = true
			}
		}
	}
	return runs
}

// encodings returns the spellings in which a server may echo a secret.
func encodings(secret string) []string {
	return []string{
		secret,
		strings.TrimSpace(secret),
		jsonEscaped(secret),
		jsonEscaped(jsonEscaped(secret)),
		withoutQuotes(strconv.Quote(secret)),
		url.QueryEscape(secret),
		base64.RawStdEncoding.EncodeToString([]byte(secret)),
	}
}

func jsonEscaped(text string) string {
	encoded, _ := json.Marshal(text) // a string always encodes
	return withoutQuotes(string(encoded))
}

func withoutQuotes(quoted string) string { return quoted[1 : len(quoted)-1] }
