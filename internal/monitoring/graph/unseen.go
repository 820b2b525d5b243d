package graph

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// An agent shows a graph less than the target sent. The functions here say why something can never be seen, and what
// to write instead. Each returns "" for what can be seen, and quotes no value.

const (
	hiddenWord = "The agent replaces the word after Bearer, Basic or Token and a space, capitalised or in small letters, with " + redacted +
		" before the graph sees it. Look for text that leaves out one of the two words."
	hiddenSecret = "The agent replaces the value of a request header whose name suggests a secret with " + redacted +
		" wherever it appears. Look for other text."
	useRegex = " Look for the text instead, with expected_body or a regex."
)

// smallestNumericKey is the number from which a piece after a dot is taken for a key, such as a status, and not an index.
const smallestNumericKey = 100

// WhyNeverSeen is about text in a probe's body, headers or value.
func (c *Check) WhyNeverSeen(probe *Node, text string) string {
	switch {
	case redact(text) != text:
		return hiddenWord
	case redact(text, c.secretsOf(probe)...) != text:
		return hiddenSecret
	}
	return ""
}

// WhyNeverAnswered is about the whole value of a lookup.
func WhyNeverAnswered(probe *Node, joined string) string {
	if strings.EqualFold(joined, asAnswered(probe, joined)) || strings.EqualFold(joined, asAnswered(probe, strings.ToLower(joined))) {
		return ""
	}
	return "The agent sorts the answers byte by byte, so 10.0.0.10 comes before 10.0.0.9, and joins them with commas alone. " +
		"It writes every group of an IPv6 address, and no final dot. Spell them so, or use the dns shorthand's expected_answers."
}

// asAnswered is the value of a lookup that gets the joined answers.
func asAnswered(probe *Node, joined string) string {
	if probe.recordType() == "TXT" { // one record can hold the commas
		return joined
	}
	return strings.Join(SpellAnswers(probe.recordType(), strings.Split(joined, ",")), ",")
}

// SelectorOf is an extraction's selector as the check's evaluator reads it.
func (c *Check) SelectorOf(n *Node) Selector {
	if c.Evaluator == OnAgent {
		return Selector{Type: cmp.Or(n.ImpliedType, n.SourceType.Value), Text: n.Selector.Value}
	}
	return Selector{Type: n.SourceType.Value, Text: n.Selector.Value, Group: n.Group.Value}
}

// WhyNeverFound is about an extraction from the body that a probe gets.
func (c *Check) WhyNeverFound(probe *Node, wanted Selector) string {
	switch wanted.Type {
	case ByRegex:
		if !matchesRedactedText(wanted.Text) {
			return hiddenWord
		}
		if pattern, err := regexp.Compile(wanted.Text); err == nil {
			start, _ := pattern.LiteralPrefix()
			if slices.ContainsFunc(c.secretsOf(probe), func(secret string) bool { return strings.Contains(start, secret) }) {
				return hiddenSecret
			}
		}
	case ByJSONPath:
		if c.Evaluator != OnAgent {
			return c.WhyNeverSeen(probe, wanted.Text)
		}
		if steps := agentSteps(strings.TrimPrefix(wanted.Text, "$")); len(steps) > 0 && isDigits(steps[0]) {
			return "The agent reads only a body that is a JSON object, and takes digits in a path for an index into an array." + useRegex
		}
		return cmp.Or(WhyAgentCannotFollow(wanted.Text), c.WhyNeverSeen(probe, wanted.Text))
	}
	return ""
}

var (
	quotedSeparator = regexp.MustCompile(`\['[^']*[.\[\]][^']*'\]|\["[^"]*[.\[\]][^"]*"\]`)
	quotedDigits    = regexp.MustCompile(`\[['"]\d+['"]\]`)
)

// WhyAgentCannotFollow is about a JSONPath, in whatever document.
func WhyAgentCannotFollow(path string) string {
	isKey := func(digits string) bool {
		number, err := strconv.Atoi(digits)
		return err != nil || number >= smallestNumericKey
	}
	switch {
	case slices.Contains(agentSteps(path), "*"):
		return "In a path the agent takes * for a key. Name one element, as in $.items[0].status."
	case quotedSeparator.MatchString(path):
		return "The agent splits a path at every dot and bracket, even within quotes, so no path names a key that holds one." + useRegex
	case quotedDigits.MatchString(path) || slices.ContainsFunc(DottedNumbers(path), isKey):
		return "The agent takes digits in a path for an index into an array, so no path names a key such as 200." + useRegex +
			" If it is an index, write it as in $.items[200]."
	}
	return ""
}

// DottedNumbers returns the pieces of a path that are digits after a dot. They look like keys, and to the agent are indexes.
func DottedNumbers(path string) []string {
	var numbers []string
	for _, piece := range strings.Split(path, ".")[1:] {
		if key, _, _ := strings.Cut(piece, "["); isDigits(key) {
			numbers = append(numbers, key)
		}
	}
	return numbers
}
