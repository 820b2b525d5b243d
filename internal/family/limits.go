package family

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/pemtext"
)

// Limits are the contract's rules for a value or, in a collection, for each element.
// They are data, so that the contract diff can tell when one tightens.
type Limits struct {
	NotBlank   bool     `json:"not_blank,omitempty"`
	Enum       []string `json:"enum,omitempty"`
	Format     string   `json:"format,omitempty"`
	Pattern    string   `json:"pattern,omitempty"`
	Forbidden  string   `json:"forbidden,omitempty"` // a pattern that must not match
	Rule       string   `json:"-"`                   // the two patterns in words
	MinLength  int      `json:"min_length,omitempty"`
	MaxLength  int      `json:"max_length,omitempty"`
	InBytes    bool     `json:"in_bytes,omitempty"`
	LowerCase  bool     `json:"lower_case,omitempty"`  // case means nothing, and the server wants it lower
	IgnoreCase bool     `json:"ignore_case,omitempty"` // case means nothing, and the server keeps it
	Minimum    *float64 `json:"minimum,omitempty"`
	Maximum    *float64 `json:"maximum,omitempty"`
	MinItems   int      `json:"min_items,omitempty"`
	MaxItems   int      `json:"max_items,omitempty"`
	Verbatim   bool     `json:"verbatim,omitempty"` // white space counts, and empty text is a value
	Accepts    []string `json:"accepts,omitempty"`  // the JSON types of an open value
	Each       *Limits  `json:"each,omitempty"`     // the rules for elements that are collections themselves
}

// Clean returns text as it is sent, without what editors, heredocs and shells add to it.
func (l Limits) Clean(text string) string {
	if l.Format == FormatCertificates {
		text = pemtext.Repair(text)
	}
	if !l.Verbatim {
		text = trimmed(text)
	}
	// Terraform holds every string in NFC, so the server's text has to be compared in it too.
	text = norm.NFC.String(text)
	switch {
	case l.LowerCase || l.Format == FormatUUID:
		return norm.NFC.String(strings.ToLower(text))
	case l.Format == FormatHTTPSURL:
		return withoutDefaultPort(text)
	case slices.Contains(l.Enum, text):
		return text
	}
	if i := slices.IndexFunc(l.Enum, func(value string) bool { return strings.EqualFold(value, text) }); i >= 0 {
		return l.Enum[i]
	}
	return text
}

func isPadding(c rune) bool { return c == '\ufeff' || unicode.IsSpace(c) }

// trimmed removes padding and turns CRLF into LF. A second call changes nothing, so the result equals the server's copy.
func trimmed(text string) string {
	text = strings.TrimFunc(text, isPadding)
	if !strings.Contains(text, "\r\n") {
		return text
	}
	return compiled(`\r+\n`).ReplaceAllString(text, "\n")
}

// TextProblem completes "The value ..." with what is wrong, or returns "". It never repeats the text, which may
// be a password in the wrong place.
func (l Limits) TextProblem(text string) string {
	if (l.Format == FormatJSONObject || len(l.Accepts) > 0) && len(text) > maxJSONBytes {
		return tooLarge(text)
	}
	written := text
	text = l.Clean(text)
	switch {
	case strings.ContainsRune(text, 0):
		return holdsNUL
	case text == "" && l.NotBlank:
		return "must not be empty or only white space"
	case text == "" && !l.Verbatim:
		return ""
	case len(l.Accepts) > 0:
		return l.openProblem(text)
	case l.Format == FormatJSONObject:
		// Lines are counted as they were written, with the blank ones that cleaning takes from the start.
		start := strings.IndexFunc(written, func(c rune) bool { return !isPadding(c) })
		text = strings.Repeat("\n", strings.Count(written[:start], "\n")) + text
	}
	return l.cleanTextProblem(text)
}

// cleanTextProblem is TextProblem for text that has been cleaned.
func (l Limits) cleanTextProblem(text string) string {
	length, unit := utf8.RuneCountInString(text), "characters"
	if l.InBytes {
		length, unit = len(text), "bytes"
	}
	switch {
	case l.MaxLength > 0 && length > l.MaxLength:
		return fmt.Sprintf("holds %d %s, and the most allowed is %d", length, unit, l.MaxLength)
	case length < l.MinLength:
		return fmt.Sprintf("holds %d %s, and the least allowed is %d", length, unit, l.MinLength)
	case len(l.Enum) > 0 && !slices.Contains(l.Enum, text):
		return "must be one of: " + strings.Join(l.Enum, ", ")
	case l.Pattern != "" && !compiled(l.Pattern).MatchString(text),
		l.Forbidden != "" && compiled(l.Forbidden).MatchString(text):
		return "must be " + l.Rule
	}
	return formatProblem(l.Format, text)
}

// NumberProblem is TextProblem for numbers.
func (l Limits) NumberProblem(number float64) string {
	enumIsOfNumbers := len(l.Enum) > 0 && len(l.Accepts) == 0 // that of an open value is about its text
	switch {
	case enumIsOfNumbers && !slices.Contains(l.Enum, strconv.FormatFloat(number, 'f', -1, 64)):
		return fmt.Sprintf("must be one of %s, and is %.15g", strings.Join(l.Enum, ", "), number)
	case l.Minimum != nil && number < *l.Minimum:
		return fmt.Sprintf("must be at least %.15g, and is %.15g", *l.Minimum, number)
	case l.Maximum != nil && number > *l.Maximum:
		return fmt.Sprintf("must be at most %.15g, and is %.15g", *l.Maximum, number)
	}
	return ""
}

// patterns caches regular expressions by their text. Filling it on first use keeps compiling out of the provider's start-up.
var patterns sync.Map

func compiled(pattern string) *regexp.Regexp {
	cached, ok := patterns.Load(pattern)
	if !ok {
		cached, _ = patterns.LoadOrStore(pattern, regexp.MustCompile(pattern))
	}
	expression, _ := cached.(*regexp.Regexp)
	return expression
}
