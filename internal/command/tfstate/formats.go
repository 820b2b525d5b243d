package tfstate

import (
	"encoding/json"
	"errors"
	"strings"

	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
)

// resource is what both formats say of a resource.
type resource struct{ Mode, Type, Name string }

// parseStored reads version 4 of the format that backends store.
func parseStored(text []byte) ([]Instance, error) {
	var state struct {
		Resources []struct {
			resource
			Module    string
			Instances []struct {
				Index      json.RawMessage `json:"index_key"`
				Deposed    string
				Attributes json.RawMessage
			}
		}
	}
	if err := json.Unmarshal(text, &state); err != nil {
		return nil, err
	}
	var instances []Instance
	for _, r := range state.Resources {
		for _, object := range r.Instances {
			instance, err := r.instance(r.Module, object.Index, object.Attributes, object.Deposed)
			if err != nil {
				return nil, err
			}
			instances = append(instances, instance)
		}
	}
	return instances, nil
}

// shownModule is a module as `terraform show -json` prints it.
type shownModule struct {
	Address   string
	Resources []struct {
		resource
		Index, Values json.RawMessage
		Deposed       string `json:"deposed_key"`
	}
	Children []shownModule `json:"child_modules"`
}

// withDescendants returns a module and then the modules inside it, depth first.
func (m shownModule) withDescendants() []shownModule {
	modules := []shownModule{m}
	for _, child := range m.Children {
		modules = append(modules, child.withDescendants()...)
	}
	return modules
}

// parseShown reads the output of `terraform show -json`.
func parseShown(text []byte) ([]Instance, error) {
	var state struct {
		Values struct {
			Root shownModule `json:"root_module"`
		}
	}
	if err := json.Unmarshal(text, &state); err != nil {
		return nil, err
	}
	var instances []Instance
	for _, module := range state.Values.Root.withDescendants() {
		for _, r := range module.Resources {
			instance, err := r.instance(module.Address, r.Index, r.Values, r.Deposed)
			if err != nil {
				return nil, err
			}
			instances = append(instances, instance)
		}
	}
	return instances, nil
}

func (r resource) instance(module string, index, attributes json.RawMessage, deposed string) (Instance, error) {
	if r.Mode == "" || r.Type == "" || r.Name == "" {
		return Instance{}, errors.New("a resource has no mode, type or name")
	}
	key, err := instanceKey(index)
	if err != nil {
		return Instance{}, err
	}
	instance := Instance{
		Address: r.Type + "." + r.Name + key,
		Module:  module,
		Type:    r.Type,
		Name:    r.Name,
		Data:    r.Mode == "data",
		Deposed: deposed != "",
	}
	if instance.Data {
		instance.Address = "data." + instance.Address
	}
	if module != "" {
		instance.Address = module + "." + instance.Address
	}
	if !strings.HasPrefix(r.Type, family.Prefix) {
		return instance, nil
	}
	var values struct {
		ID, Slug, State string
		Enabled         bool
		Accepted        []string `json:"accepted_findings"`
	}
	if err := json.Unmarshal(attributes, &values); err != nil {
		return Instance{}, err
	}
	instance.ID = values.ID
	instance.Key = values.Slug
	instance.Enabled = values.Enabled || values.State == "enabled"
	for _, code := range values.Accepted {
		instance.Accepted = append(instance.Accepted, strings.ToLower(strings.TrimSpace(code)))
	}
	return instance, nil
}

// instanceKey writes a count or for_each key as HCL does, with its brackets.
func instanceKey(index json.RawMessage) (string, error) {
	if len(index) == 0 || string(index) == "null" {
		return "", nil
	}
	var name string
	if json.Unmarshal(index, &name) == nil {
		return "[" + string(hclwrite.TokensForValue(cty.StringVal(name)).Bytes()) + "]", nil
	}
	var position uint
	if err := json.Unmarshal(index, &position); err != nil {
		return "", err
	}
	return "[" + string(index) + "]", nil
}
