package generator

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
)

const openValuesNote = "\n\nA value that may be of several types, such as a port or a limit, is listed here as a string. " +
	"There, text that is JSON stands for that value: `\"7\"` is the number, and `jsonencode(\"7\")` the string."

// description is what the pages of a family's resource and data source say of it as a whole.
func (f *familyModel) description() string {
	text := f.Description + f.Caveats()
	if slices.ContainsFunc(f.Attributes, (*attributeModel).holdsOpenValue) {
		text += openValuesNote
	}
	return text
}

func (a *attributeModel) holdsOpenValue() bool {
	inner := a.innermost()
	return inner.Shape == openShape || slices.ContainsFunc(inner.Members, (*attributeModel).holdsOpenValue)
}

// resultDescription describes an attribute that is read.
func (a *attributeModel) resultDescription() string {
	sentences := []string{markedDeprecated(a.Description, a.Deprecation)}
	inner := a.innermost()
	switch {
	case a.Shape == jsonShape:
		sentences = append(sentences, "A JSON object, as text.")
	case inner.Shape == jsonShape:
		sentences = append(sentences, "Each is a JSON object, as text.")
	case inner.Shape == unionShape:
		sentences = append(sentences, "Exactly one of "+quoted(inner.Variants())+" is set.")
	}
	if len(a.Limits.Enum) > 0 {
		sentences = append(sentences, "One of "+quoted(a.Limits.Enum)+".")
	}
	if a.Unreported {
		sentences = append(sentences, "Empty for an older object that does not report it.")
	}
	if a.NeverKept {
		sentences = append(sentences, "Always null, so that state never holds it.")
	}
	if c := a.ShownWhen; c != nil {
		sentences = append(sentences, fmt.Sprintf("Withheld (null) unless `%s` is %s.", c.Attribute, quoted(c.OneOf)))
	}
	return strings.TrimSpace(strings.Join(sentences, " "))
}

// markedDeprecated puts a deprecation, if there is one, before a description.
func markedDeprecated(description, deprecation string) string {
	if deprecation == "" {
		return description
	}
	return strings.TrimSpace("**Deprecated.** " + deprecation + " " + description)
}

// familyRules are the sentences about a top-level argument that follow from its family.
type familyRules struct{ spanning, replacement []string }

func (f *familyModel) ruleSentences(a *attributeModel) (rules familyRules) {
	for _, set := range f.Exclusive {
		if slices.Contains(set, a.Name) {
			others := slices.DeleteFunc(slices.Clone(set), func(name string) bool { return name == a.Name })
			rules.spanning = append(rules.spanning, "Not together with "+quoted(others)+".")
		}
	}
	if a.Replaces {
		rules.replacement = []string{"Changing it replaces the " + f.Noun + "."}
	}
	return rules
}

// argumentDescription adds what a configuration has to know.
func (a *attributeModel) argumentDescription(rules familyRules) string {
	if a.Mode == family.Computed {
		return a.resultDescription()
	}
	sentences := slices.Concat([]string{a.resultDescription()}, limitSentences(a.Limits), rules.spanning)
	switch {
	case a.Mode == family.Defaulted:
		sentences = append(sentences, "Defaults to `"+strings.Trim(string(a.Encode(a.Default)), `"`)+"`.")
	case a.ServerFilled:
		sentences = append(sentences, "When it is left out, the server fills it in.")
	case a.Mode == family.LeftAlone && !a.PlannedByHook:
		sentences = append(sentences, "When it is left out, the server keeps what it has.")
	}
	return strings.TrimSpace(strings.Join(append(sentences, rules.replacement...), " "))
}

func limitSentences(l family.Limits) []string {
	var sentences []string
	if l.Rule != "" {
		sentences = append(sentences, "Must be "+l.Rule+".")
	}
	// The bounds of a 32-bit integer are enforced, and tell a reader nothing.
	hasMinimum := l.Minimum != nil && *l.Minimum != math.MinInt32
	hasMaximum := l.Maximum != nil && *l.Maximum != math.MaxInt32
	switch {
	case hasMinimum && hasMaximum:
		sentences = append(sentences, fmt.Sprintf("From %.15g to %.15g.", *l.Minimum, *l.Maximum))
	case hasMinimum:
		sentences = append(sentences, fmt.Sprintf("At least %.15g.", *l.Minimum))
	case hasMaximum:
		sentences = append(sentences, fmt.Sprintf("At most %.15g.", *l.Maximum))
	}
	unit := "characters"
	if l.InBytes {
		unit = "bytes"
	}
	if l.MinLength > 1 {
		sentences = append(sentences, fmt.Sprintf("At least %d %s.", l.MinLength, unit))
	}
	if l.MaxLength > 0 {
		sentences = append(sentences, fmt.Sprintf("Up to %d %s.", l.MaxLength, unit))
	}
	if l.Verbatim {
		sentences = append(sentences, "Sent as written, white space included.")
	}
	switch {
	case l.MaxItems > 0 && l.MinItems == 0:
		sentences = append(sentences, fmt.Sprintf("Holds up to %d elements.", l.MaxItems))
	case l.MaxItems > 0:
		sentences = append(sentences, fmt.Sprintf("Holds %d to %d elements.", l.MinItems, l.MaxItems))
	case l.MinItems > 0:
		sentences = append(sentences, fmt.Sprintf("Holds %d or more elements.", l.MinItems))
	}
	if l.Each != nil {
		if inner := limitSentences(*l.Each); len(inner) > 0 {
			sentences = append(sentences, "In each element:")
			sentences = append(sentences, inner...)
		}
	}
	return sentences
}

// quoted lists values as code, with "or" before the last.
func quoted(values []string) string {
	text := "`" + strings.Join(values, "`, `") + "`"
	if last := strings.LastIndex(text, ", "); last >= 0 {
		return text[:last] + " or " + text[last+2:]
	}
	return text
}
