// Package upstream lists the source files of ServiceRadar that have changed since the contract was written from them.
package upstream

import (
	"bytes"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// DocumentPath is where a checkout holds the OpenAPI document that ServiceRadar commits.
const DocumentPath = "elixir/web-ng/priv/static/openapi.json"

// unknownCommit stands for the commit of a file that was read at a revision which nobody could name.
const unknownCommit = "unknown"

// Source is one of ServiceRadar's files, as it was read for one family.
type Source struct {
	Family string
	Path   string // a glob, from the checkout's root
	Commit string
}

// ReadSources parses openapi/sources.yaml, and orders the files by family and path.
func ReadSources(text []byte) ([]Source, error) {
	var file struct {
		Prefixes map[string]string            `yaml:"prefixes"`
		Families map[string]map[string]string `yaml:"families"`
	}
	decoder := yaml.NewDecoder(bytes.NewReader(text))
	decoder.KnownFields(true)
	if err := decoder.Decode(&file); err != nil {
		return nil, fmt.Errorf("openapi/sources.yaml: %w", err)
	}
	var sources []Source
	for _, name := range slices.Sorted(maps.Keys(file.Families)) {
		for _, written := range slices.Sorted(maps.Keys(file.Families[name])) {
			source := Source{Family: name, Path: written, Commit: file.Families[name][written]}
			if prefix, rest, _ := strings.Cut(written, "/"); file.Prefixes[prefix] != "" {
				source.Path = file.Prefixes[prefix] + "/" + rest
			}
			if source.Commit != unknownCommit && !commitHash.MatchString(source.Commit) {
				return nil, fmt.Errorf("openapi/sources.yaml: %s of %s needs a commit's hash, or %q", written, name, unknownCommit)
			}
			sources = append(sources, source)
		}
	}
	return sources, nil
}

var commitHash = regexp.MustCompile(`^[0-9a-f]{7,40}$`)
