package paging

import (
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"time"
	"unicode/utf8"

	"github.com/dlclark/regexp2/v2"
)

// A pattern that backtracks leaves a match open after patternTimeout. It leaves every later match open once those slower
// than slowMatch have taken patternBudget in all.
const (
	patternTimeout = 200 * time.Millisecond
	slowMatch      = 10 * time.Millisecond
	patternBudget  = 600 * time.Millisecond
)

// pattern stands in for the server's PCRE, whose lookarounds and backreferences Go's regexp lacks.
type pattern struct {
	source string
	// The server is inferred to match bytes, not characters, so only an answer that is the same for both is sure.
	onCharacters, onBytes *regexp2.Regexp
	spent                 atomic.Int64
}

var (
	escape = regexp.MustCompile(`(?s)\\x[[:xdigit:]]{2}|\\.`)
	// sharedEscape is an escape that PCRE and regexp2 read alike.
	sharedEscape = regexp.MustCompile(`^\\([dDwWsSbBAznrtf1-9]|x..|[^[:alnum:]])$`)
	// differingSyntax is a verb such as (*UTF), a range with no lower end, or the subtraction of a class.
	differingSyntax = regexp.MustCompile(`\(\*|\{,\d|\[[^\]]*-\[`)
)

// compilePattern returns nil for a pattern that only the server can run.
func compilePattern(source string) *pattern {
	isForeign := func(written string) bool { return !sharedEscape.MatchString(written) }
	if differingSyntax.MatchString(source) || slices.ContainsFunc(escape.FindAllString(source, -1), isForeign) {
		return nil
	}
	onCharacters, err := regexp2.Compile(source, regexp2.RE2)
	if err != nil {
		return nil
	}
	onBytes, err := regexp2.Compile(bytesAsCharacters(source), regexp2.RE2)
	if err != nil {
		return nil
	}
	onCharacters.MatchTimeout = patternTimeout
	onBytes.MatchTimeout = patternTimeout
	return &pattern{source: source, onCharacters: onCharacters, onBytes: onBytes}
}

// bytesAsCharacters moves each byte past ASCII into the private use area, where it has no case and is in no class.
func bytesAsCharacters(text string) string {
	const privateUse = 0xE000
	characters := make([]rune, len(text))
	for i := range len(text) {
		characters[i] = rune(text[i])
		if text[i] >= utf8.RuneSelf {
			characters[i] += privateUse
		}
	}
	return string(characters)
}

func (p *pattern) matches(text string) Truth {
	if p == nil {
		return Maybe
	}
	// PCRE's $ also holds before a final newline.
	if strings.HasSuffix(text, "\n") && strings.Contains(p.source, "$") {
		return Maybe
	}
	truth := p.run(p.onCharacters, text)
	isASCII := utf8.RuneCountInString(text) == len(text) && utf8.RuneCountInString(p.source) == len(p.source)
	if !isASCII && p.run(p.onBytes, bytesAsCharacters(text)) != truth {
		return Maybe
	}
	return truth
}

func (p *pattern) run(compiled *regexp2.Regexp, text string) Truth {
	if time.Duration(p.spent.Load()) > patternBudget {
		return Maybe
	}
	began := time.Now()
	found, err := compiled.MatchString(text)
	if took := time.Since(began); took > slowMatch {
		p.spent.Add(int64(took))
	}
	if err != nil {
		return Maybe
	}
	return truthOf(found)
}
