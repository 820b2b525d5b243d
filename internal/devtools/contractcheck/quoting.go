package contractcheck

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

const (
	notShown       = "(not shown)"
	maxLiteralSize = 300
)

var (
	word      = regexp.MustCompile(`^[\w.:-]{1,48}$`)
	plainPath = regexp.MustCompile(`^[\w.:/{}*~-]{1,200}$`)
)

// shown repeats a name that came from the server, unless it could be anything more than a name.
func (k *checker) shown(name string) string {
	if k.holdsCredential(name) || !word.MatchString(name) {
		return notShown
	}
	return fmt.Sprintf("%q", name)
}

// shownPath repeats a path of a published document, unless it could be anything more than a path.
func (k *checker) shownPath(path string) string {
	if k.holdsCredential(path) || !plainPath.MatchString(path) {
		return notShown
	}
	return path
}

// literal writes a value of a document as JSON in a code span, which nothing in the value can end.
func (k *checker) literal(value any) string {
	var encoded strings.Builder
	encoder := json.NewEncoder(&encoded)
	encoder.SetEscapeHTML(false)
	if encoder.Encode(value) != nil || encoded.Len() > maxLiteralSize || k.holdsCredential(encoded.String()) {
		return notShown
	}
	return "`" + strings.ReplaceAll(strings.TrimSpace(encoded.String()), "`", `\u0060`) + "`"
}

func (k *checker) holdsCredential(text string) bool {
	if k.client == nil {
		return false
	}
	settings := k.client.Settings
	return slices.ContainsFunc([]string{settings.APIKey, settings.APIToken, settings.ClientSecret}, func(credential string) bool {
		return credential != "" && strings.Contains(text, credential)
	})
}
