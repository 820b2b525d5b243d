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
	// A server may cut an echo short or break its lines, so any run this long from a secret is hidden.
	revealingRun = 8
	shownBytes   = 1000
)

// redact makes a server's text fit to show: without secrets or control characters, and of bounded length.
func redact(text string, secrets []string) string {
	// Far more than is shown, so that a secret that straddles the visible end is still recognised.
	text = text[:min(len(text), 64*shownBytes)]
	hidden := make([]bool, len(text))
	for length, runs := range revealingRuns(secrets) {
		for start := 0; start+length <= len(text); start++ {
			if runs[text[start:start+length]] {
				for i := range length {
					hidden[start+i] = true
				}
			}
		}
	}
	var shown strings.Builder
	for i := range len(text) {
		if shown.Len() >= shownBytes {
			shown.WriteString("...")
			break
		}
		if !hidden[i] {
			shown.WriteByte(text[i])
		} else if i == 0 || !hidden[i-1] {
			shown.WriteString("(sensitive)")
		}
	}
	return strings.TrimSpace(strings.Map(func(c rune) rune {
		if unicode.IsControl(c) {
			return ' '
		}
		return c
	}, shown.String()))
}

// revealingRuns returns, by length, the runs of each secret in every spelling that an echo may have.
func revealingRuns(secrets []string) map[int]map[string]bool {
	runs := map[int]map[string]bool{}
	for _, secret := range secrets {
		for _, spelling := range spellings(secret) {
			length := min(len(spelling), revealingRun)
			if length == 0 {
				continue
			}
			if runs[length] == nil {
				runs[length] = map[string]bool{}
			}
			for start := 0; start+length <= len(spelling); start++ {
				runs[length][spelling[start:start+length]] = true
			}
		}
	}
	return runs
}

func spellings(secret string) []string {
	inner := func(quoted string) string { return quoted[1 : len(quoted)-1] }
	inJSON := func(plain string) string {
		encoded, _ := json.Marshal(plain) // a string always encodes
		return inner(string(encoded))
	}
	return []string{
		secret, strings.TrimSpace(secret), inJSON(secret), inJSON(inJSON(secret)), inner(strconv.Quote(secret)),
		url.QueryEscape(secret), base64.RawStdEncoding.EncodeToString([]byte(secret)),
	}
}
