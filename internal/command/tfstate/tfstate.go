// Package tfstate reads which objects a Terraform or OpenTofu state holds, and what a plan does to them. Both can
// hold secrets, so no error quotes them.
package tfstate

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Stdin is the path that stands for standard input.
const Stdin = "-"

// zipSignature starts a saved plan.
const zipSignature = "PK\x03\x04"

// Instance is one instance of a resource or data source, of any provider. A deposed object is an Instance of its own,
// which comes after the current one at the same address.
type Instance struct {
	Address    string // with its module and its count or for_each key
	Module     string // empty for the root
	Type, Name string
	Data       bool
	Deposed    bool
	Enabled    bool     // for a ServiceRadar type that can be switched off
	ID         string   // empty for another provider's types, whose IDs can be secrets
	Key        string   // the slug, where a ServiceRadar type has one
	Accepted   []string // its accepted_findings, in lower case
}

// ReadFiles reads each state in turn: a state file, or the output of `terraform state pull` or `terraform show -json`.
// A state with no resource at all is an error, since that is what the CLI prints in the wrong folder or workspace.
func ReadFiles(paths []string, stdin io.Reader) ([][]Instance, error) {
	var states [][]Instance
	for i, path := range paths {
		if slices.Contains(paths[:i], path) {
			continue // standard input can be read only once
		}
		instances, err := readFile(path, stdin)
		if err != nil {
			return nil, err
		}
		states = append(states, instances)
	}
	return states, nil
}

// readText also returns what to call the file in an error.
func readText(path string, stdin io.Reader) (name string, text []byte, err error) {
	name, source := "standard input", stdin
	if path != Stdin {
		file, err := os.Open(path)
		if err != nil {
			return "", nil, err
		}
		defer func() { _ = file.Close() }()
		name, source = path, file
	}
	text, err = io.ReadAll(transform.NewReader(source, unicode.BOMOverride(transform.Nop)))
	return name, text, err
}

func readFile(path string, stdin io.Reader) ([]Instance, error) {
	name, text, err := readText(path, stdin)
	if err != nil {
		return nil, fmt.Errorf("the state cannot be read: %w", err)
	}
	instances, err := parse(text)
	if err != nil {
		return nil, fmt.Errorf("%s %w", name, err)
	}
	return instances, nil
}

const remedy = "Give the output of `terraform state pull`, run in the root module and workspace that are in use"

// refusal completes a sentence that starts with the file's name.
func refusal(what string) error { return errors.New(what + ". " + remedy) }

func parse(text []byte) ([]Instance, error) {
	if len(bytes.TrimSpace(text)) == 0 {
		return nil, refusal("is empty")
	}
	if bytes.HasPrefix(text, []byte(zipSignature)) {
		return nil, refusal("is a saved plan or another zip archive, not a state")
	}
	var members map[string]json.RawMessage
	err := json.Unmarshal(text, &members) // JSON that is no object has no members, and is refused below
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return nil, refusal(fmt.Sprintf("is not a state: it is not JSON, or is cut short (at byte %d)", syntax.Offset))
	}
	has := func(name string) bool { return members[name] != nil }
	var instances []Instance
	switch {
	case has("encrypted_data"):
		return nil, errors.New("is an encrypted state. Give the output of `tofu show -json`, which decrypts it")
	case has("planned_values") || has("resource_changes") || has("prior_state"):
		return nil, refusal("is a plan, not a state")
	case (has("backend") || has("state_store")) && !has("resources"):
		return nil, refusal("only records which backend holds the state")
	case has("format_version") && (has("values") || len(members) == 1):
		instances, err = parseShown(text)
	case has("version") && (has("lineage") || has("terraform_version")):
		if string(members["version"]) != "4" {
			return nil, refusal("is a state in another format than version 4")
		}
		instances, err = parseStored(text)
	default:
		return nil, refusal("is JSON, but not a Terraform state")
	}
	if err != nil {
		return nil, refusal("is a damaged state: its resources are not as Terraform writes them")
	}
	if len(instances) == 0 {
		return nil, refusal("is an empty state: it holds no resource")
	}
	return instances, nil
}
