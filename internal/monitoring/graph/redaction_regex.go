package graph

import (
	"regexp/syntax"
	"slices"
	"strings"
	"unicode/utf8"
)

// matchesRedactedText reports whether a regex can match any text that redact leaves. It walks the regex's program, and
// keeps beside each instruction how far the text has come into a scheme and its hidden word. Anchors count as met.
func matchesRedactedText(pattern string) bool {
	parsed, err := syntax.Parse(pattern, syntax.Perl)
	if err != nil || !anyScheme.MatchString(pattern) {
		return true
	}
	program, err := syntax.Compile(parsed.Simplify())
	if err != nil {
		return true
	}
	type position struct {
		instruction uint32
		tail        string
	}
	seen := map[position]bool{}
	for pending := []position{{uint32(program.Start), ""}}; len(pending) > 0; {
		at := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		if seen[at] {
			continue
		}
		seen[at] = true
		switch instruction := &program.Inst[at.instruction]; instruction.Op {
		case syntax.InstMatch:
			return true
		case syntax.InstFail:
		case syntax.InstAlt, syntax.InstAltMatch:
			pending = append(pending, position{instruction.Out, at.tail}, position{instruction.Arg, at.tail})
		case syntax.InstCapture, syntax.InstEmptyWidth, syntax.InstNop:
			pending = append(pending, position{instruction.Out, at.tail})
		default:
			for _, character := range charactersOf(instruction) {
				if tail, canFollow := extendTail(at.tail, character); canFollow {
					pending = append(pending, position{instruction.Out, tail})
				}
			}
		}
	}
	return false
}

// charactersOf returns the ASCII characters that an instruction takes, and the ends of its ranges to stand for the rest.
func charactersOf(instruction *syntax.Inst) []rune {
	characters := slices.Clone(instruction.Rune)
	for character := range rune(utf8.RuneSelf) {
		if instruction.MatchRune(character) {
			characters = append(characters, character)
		}
	}
	return characters
}

// extendTail adds a character to a tail, which is the end of a text that begins something like "Bearer [REDACTED]".
func extendTail(tail string, character rune) (extended string, canFollow bool) {
	extended = tail + string(character)
	if _, word, isPastScheme := strings.Cut(extended, " "); isPastScheme && strings.Contains(tail, " ") {
		if word == redacted || strings.HasSuffix(tail, " ") && strings.ContainsRune(wordEnds, character) {
			return "", true
		}
		return extended, strings.HasPrefix(redacted, word)
	}
	for !slices.ContainsFunc(schemes, func(scheme string) bool { return strings.HasPrefix(scheme+" ", extended) }) {
		extended = extended[1:]
	}
	return extended, true
}
