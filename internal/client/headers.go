package client

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/http/httpguts"
)

// ownHeaders are those that the provider or net/http sets, or that change how a message is read.
var ownHeaders = []string{
	"Accept", "Accept-Encoding", "Authorization", "Connection", "Content-Encoding", "Content-Length", "Content-Type", "Host",
	"Idempotency-Key", "If-Match", "Trailer", "Transfer-Encoding", "Upgrade", "User-Agent", "X-API-Key",
}

const headerFormats = `write one "Name: value" on each line, or a JSON object of strings`

var (
	headerLine = regexp.MustCompile(`^([\w-]+)\s*[:=]\s*([^=].*)?$`)
	// secondHeader finds what may be another header on the same line. A cookie's "; name=value" is not one.
	secondHeader = regexp.MustCompile(`(,|\\n)\s*[\w-]+\s*[:=]|[;\s][\w-]+:\s|\s\w+-[\w-]+=[^=]`)
)

// resolveHeaders takes the argument or, when that has no entry, the variable. Its errors repeat no name either: in
// malformed input, what stands in a name's place may be the token.
func resolveHeaders(argument map[string]string) (http.Header, error) {
	entries := headerEntries(argument)
	if len(entries) == 0 {
		var err error
		entries, err = parseHeaders(Setting("headers", ""))
		if err != nil {
			return nil, err
		}
	}
	headers := http.Header{}
	for _, entry := range entries {
		name := strings.TrimSpace(entry.name)
		value := strings.TrimSpace(strings.TrimPrefix(entry.value, "\ufeff"))
		// Some gateways read an underscore in a name as a hyphen.
		hyphenated := strings.ReplaceAll(name, "_", "-")
		own := slices.IndexFunc(ownHeaders, func(own string) bool { return strings.EqualFold(own, hyphenated) })
		switch {
		case own >= 0:
			return nil, fmt.Errorf("cannot set %s, which is the provider's own: have the ingress read another header", ownHeaders[own])
		case !httpguts.ValidHeaderFieldName(name):
			return nil, errors.New("holds a name that no header can have: use letters, digits and hyphens, without the colon")
		case value == "":
			return nil, errors.New("holds an empty value, which is nearly always an unset variable: set it, or leave the header out")
		case !httpguts.ValidHeaderFieldValue(value):
			return nil, errors.New("holds a value with a line break or a control character in it")
		case headers.Get(name) != "" && headers.Get(name) != value:
			return nil, errors.New("gives one header two values: names are the same in any letter case")
		}
		headers.Set(name, value)
	}
	return headers, nil
}

type headerEntry struct{ name, value string }

func headerEntries(headers map[string]string) (entries []headerEntry) {
	for _, name := range slices.Sorted(maps.Keys(headers)) {
		entries = append(entries, headerEntry{name, headers[name]})
	}
	return entries
}

// parseHeaders reads the environment variable, in either of the headerFormats.
func parseHeaders(text string) ([]headerEntry, error) {
	text = strings.TrimSpace(strings.TrimPrefix(text, "\ufeff"))
	if strings.HasPrefix(text, "{") {
		var object map[string]string
		if json.Unmarshal([]byte(text), &object) != nil { // the library's error quotes the input
			return nil, errors.New("is not a JSON object of strings: " + headerFormats)
		}
		return headerEntries(object), nil
	}
	var entries []headerEntry
	for i, line := range strings.Split(text, "\n") {
		line = strings.TrimSpace(line)
		if line == "" {
			continue
		}
		match := headerLine.FindStringSubmatch(line)
		switch {
		case match == nil:
			return nil, fmt.Errorf("has no header on line %d: %s", i+1, headerFormats)
		case secondHeader.MatchString(match[2]):
			return nil, fmt.Errorf("seems to have several headers on line %d: %s", i+1, headerFormats)
		case strings.HasPrefix(match[2], `"`) || strings.HasPrefix(match[2], "'"):
			return nil, fmt.Errorf("has quotes on line %d, which would be sent: %s", i+1, headerFormats)
		default:
			entries = append(entries, headerEntry{match[1], match[2]})
		}
	}
	return entries, nil
}
