package contractcheck

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

const knownFile = "openapi/known-disagreements.yaml"

// Disagreement is an entry of the file of known disagreements: where a published document is wrong, and why.
type Disagreement struct {
	Reason string `yaml:"reason"`
	// Findings are the lines of the findings, or their beginnings.
	Findings []string `yaml:"findings"`
}

// ReadDisagreements reads the text of the file of known disagreements.
func ReadDisagreements(text []byte) ([]Disagreement, error) {
	var entries []Disagreement
	decoder := yaml.NewDecoder(bytes.NewReader(text))
	decoder.KnownFields(true)
	if err := decoder.Decode(&entries); err != nil && !errors.Is(err, io.EOF) {
		return nil, fmt.Errorf("%s: %w", knownFile, err)
	}
	for i := range entries {
		entry := &entries[i]
		entry.Reason = oneLine(entry.Reason)
		if entry.Reason == "" {
			return nil, fmt.Errorf("%s: entry %d has no reason", knownFile, i+1)
		}
		if len(entry.Findings) == 0 {
			return nil, fmt.Errorf("%s: entry %d names no findings", knownFile, i+1)
		}
		for j, line := range entry.Findings {
			entry.Findings[j] = strings.TrimSpace(line)
			if !strings.Contains(entry.Findings[j], ": ") {
				return nil, fmt.Errorf("%s: entry %d: %q is not of the form PLACE: FINDING", knownFile, i+1, line)
			}
		}
	}
	return entries, nil
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

// excuse marks the known disagreements among the documents' findings, and reports the lines that excused nothing.
func (k *checker) excuse(known []Disagreement) {
	for _, entry := range known {
		for _, line := range entry.Findings {
			needed := false
			for i, finding := range k.report.Findings {
				if slices.Contains([]Kind{Mismatch, Drift, Known}, finding.Kind) && startsWithWords(finding.line(), line) {
					k.report.Findings[i].Kind = Known
					k.report.Findings[i].Reason = entry.Reason
					needed = true
				}
			}
			if place, text, _ := strings.Cut(line, ": "); !needed && k.covered[place] {
				k.report.add(Obsolete, place, "%s", text)
			}
		}
	}
	for _, finding := range k.report.Findings {
		if finding.Kind == Mismatch {
			k.report.excusable = append(k.report.excusable, finding.line())
		}
	}
}

func startsWithWords(text, start string) bool {
	rest, found := strings.CutPrefix(text, start)
	return found && (rest == "" || rest[0] == ' ' || rest[0] == ',')
}

// entryFor returns the YAML of an entry that excuses some lines, and still needs its reason.
func entryFor(lines []string) string {
	var text strings.Builder
	encoder := yaml.NewEncoder(&text)
	encoder.SetIndent(2)
	_ = encoder.Encode([]Disagreement{{Findings: lines}}) // strings always encode
	return text.String()
}
