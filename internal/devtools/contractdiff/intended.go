package contractdiff

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"

	"go.yaml.in/yaml/v3"
)

// intention is one entry of the file of intended breaks. A change is named by its whole line, old and new values
// included, so an entry that stays behind excuses no later, different change to the same attribute.
type intention struct {
	Reason  string   `yaml:"reason"`
	Changes []string `yaml:"changes"`
}

// readReasons returns the reason for each intended break.
func readReasons(text []byte) (map[string]string, error) {
	var entries []intention
	decoder := yaml.NewDecoder(bytes.NewReader(text))
	decoder.KnownFields(true)
	if err := decoder.Decode(&entries); err != nil && !errors.Is(err, io.EOF) {
		return nil, fmt.Errorf("%s: %w", intendedFile, err)
	}
	reasons := map[string]string{}
	for i, entry := range entries {
		reason := strings.Join(strings.Fields(entry.Reason), " ")
		switch {
		case reason == "":
			return nil, fmt.Errorf("%s: entry %d has no reason", intendedFile, i+1)
		case len(entry.Changes) == 0:
			return nil, fmt.Errorf("%s: entry %d names no changes", intendedFile, i+1)
		}
		for _, change := range entry.Changes {
			reasons[change] = reason
		}
	}
	return reasons, nil
}

func excuse(found []Change, reasons map[string]string) {
	for i, change := range found {
		if reason := reasons[change.String()]; change.Verdict == Break && reason != "" {
			found[i].Verdict, found[i].Reason = Intended, reason
		}
	}
}
