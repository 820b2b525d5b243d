package generator

import (
	"fmt"
	"strings"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
)

// resultDescription describes an attribute that is read.
func (a *attributeModel) resultDescription() string {
	sentences := []string{a.Description}
	if a.Kind == jsonKind {
		sentences = append(sentences, "A JSON object, as text.")
	}
	if len(a.Limits.Enum) > 0 {
		sentences = append(sentences, "One of "+quoted(a.Limits.Enum)+".")
	}
	if a.Unreported {
		sentences = append(sentences, "Empty for an older object that does not report it.")
	}
	if c := a.ShownWhen; c != nil {
		sentences = append(sentences, fmt.Sprintf("Withheld (null) unless `%s` is %s.", c.Attribute, quoted(c.OneOf)))
	}
	return strings.TrimSpace(strings.Join(sentences, " "))
}

// argumentDescription adds what a configuration has to know.
func (a *attributeModel) argumentDescription(f *familyModel) string {
	if a.Mode == family.Computed {
		return a.resultDescription()
	}
	sentences := append([]string{a.resultDescription()}, limitSentences(a.Limits)...)
	for _, set := range f.Exclusive {
		for i, name := range set {
			if name == a.Name {
				sentences = append(sentences, "Not together with "+quoted(append(set[:i:i], set[i+1:]...))+".")
			}
		}
	}
	for _, division := range f.Divides {
		if division.Divisor == a.Name {
			sentences = append(sentences, "Must divide `"+division.Dividend+"`.")
		}
	}
	switch a.Mode {
	case family.Defaulted:
		sentences = append(sentences, "Defaults to `"+strings.Trim(a.DefaultJSON, `"`)+"`.")
	case family.LeftAlone:
		sentences = append(sentences, "When it is left out, the server keeps what it has.")
	}
	if a.Replaces {
		sentences = append(sentences, "Changing it replaces the "+f.Noun+".")
	}
	return strings.Join(sentences, " ")
}

func limitSentences(l family.Limits) []string {
	var sentences []string
	if l.Rule != "" {
		sentences = append(sentences, "Must be "+l.Rule+".")
	}
	switch {
	case l.Minimum != nil && l.Maximum != nil:
		sentences = append(sentences, fmt.Sprintf("From %.15g to %.15g.", *l.Minimum, *l.Maximum))
	case l.Minimum != nil:
		sentences = append(sentences, fmt.Sprintf("At least %.15g.", *l.Minimum))
	case l.Maximum != nil:
		sentences = append(sentences, fmt.Sprintf("At most %.15g.", *l.Maximum))
	}
	if l.MaxLength > 0 {
		sentences = append(sentences, fmt.Sprintf("Up to %d %s.", l.MaxLength, map[bool]string{true: "bytes", false: "characters"}[l.InBytes]))
	}
	return sentences
}

func quoted(values []string) string {
	text := "`" + strings.Join(values, "`, `") + "`"
	if last := strings.LastIndex(text, ", "); last >= 0 {
		return text[:last] + " or " + text[last+2:]
	}
	return text
}
