package tfstate

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"slices"
)

// Change is what a plan does to one instance of a resource, of any provider.
type Change struct {
	Address, Type string
	Actions       []string
	// Before is null for a create, and After for a destroy.
	Before, After json.RawMessage
	// These have the shape of Before or After, with true for each value that is unknown, or sensitive.
	AfterUnknown    json.RawMessage `json:"after_unknown"`
	BeforeSensitive json.RawMessage `json:"before_sensitive"`
	AfterSensitive  json.RawMessage `json:"after_sensitive"`
}

// Writes is false for an object that the plan leaves as it is, or only forgets.
func (c Change) Writes() bool {
	return slices.ContainsFunc(c.Actions, func(action string) bool { return action == "create" || action == "update" || action == "delete" })
}

// ReadPlan reads the output of `terraform show -json` for a saved plan.
func ReadPlan(path string, stdin io.Reader) ([]Change, error) {
	name, text, err := readText(path, stdin)
	if err != nil {
		return nil, fmt.Errorf("the plan cannot be read: %w", err)
	}
	changes, problem := parsePlan(text)
	if problem != "" {
		return nil, fmt.Errorf("%s %s. Give the output of `terraform show -json PLAN`, after `terraform plan -out=PLAN`", name, problem)
	}
	return changes, nil
}

func parsePlan(text []byte) (changes []Change, problem string) {
	var plan struct {
		Errored   bool
		Planned   *struct{} `json:"planned_values"`
		Resources []struct {
			Address, Mode, Type string
			Change              Change
		} `json:"resource_changes"`
	}
	err := json.Unmarshal(text, &plan)
	switch {
	case len(bytes.TrimSpace(text)) == 0:
		return nil, "is empty"
	case bytes.HasPrefix(text, []byte(zipSignature)):
		return nil, "is the saved plan itself"
	case err != nil:
		return nil, "is not one JSON document of a plan, or is cut short"
	case plan.Errored:
		return nil, "is of a plan that failed, and so is not whole"
	case plan.Planned == nil:
		return nil, "is JSON, but not a plan"
	}
	for _, r := range plan.Resources {
		if r.Mode == "managed" {
			r.Change.Address = r.Address
			r.Change.Type = r.Type
			changes = append(changes, r.Change)
		}
	}
	return changes, ""
}
