package hooks

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/api"
	"github.com/serviceradar/terraform-provider-serviceradar/gen/families"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/remote"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/lifecycle"
)

// paramSchema is the part of a package's JSON Schema that changes what the UI stores.
type paramSchema struct {
	Type       json.RawMessage        `json:"type"`
	Default    json.RawMessage        `json:"default"`
	SecretRef  bool                   `json:"secretRef"`
	Properties map[string]paramSchema `json:"properties"`
	Items      *paramSchema           `json:"items"`
	Required   []string               `json:"required"`
	// The server does not demand a top-level key that it fills in from a credential, or that no form shows.
	Materialized bool `json:"x-serviceradar-credential-materialized"`
	Hidden       bool `json:"x-serviceradar-ui-hidden"`
}

func schemaOf(p api.PluginPackage) (schema paramSchema) {
	if p.ConfigSchema != nil {
		_ = json.Unmarshal(*p.ConfigSchema, &schema) // a part that has another shape adds no defaults
	}
	return schema
}

// param is a JSON value inside params, with its schema and a place such as targets[0].host.
type param struct {
	paramSchema
	place, value string
}

// flattened lists a JSON value after all those inside it that the schema describes.
func (s paramSchema) flattened(value, place string) (all []param) {
	var items []json.RawMessage
	if s.Items != nil && json.Unmarshal([]byte(value), &items) == nil {
		for i, item := range items {
			all = append(all, s.Items.flattened(string(item), fmt.Sprintf("%s[%d]", place, i))...)
		}
	}
	members := family.Members(value)
	for _, key := range slices.Sorted(maps.Keys(members)) {
		if property, known := s.Properties[key]; known {
			all = append(all, property.flattened(string(members[key]), placeOf(place, key))...)
		}
	}
	return append(all, param{s, place, value})
}

func placeOf(parent, key string) string {
	if parent == "" {
		return key
	}
	return parent + "." + key
}

// paramsNormalizer holds the packages of the assignments being compared, by ID. One that could not be read is missing.
type paramsNormalizer map[string]api.PluginPackage

// Fetch does not fail: an assignment must be read and destroyed even when its package cannot be.
func (paramsNormalizer) Fetch(ctx context.Context, store *remote.Store, values ...family.Record) lifecycle.Normalizer {
	packages, tried := paramsNormalizer{}, map[string]bool{}
	for _, each := range values {
		if id := packageIDOf(each); !tried[id] {
			tried[id] = true
			if found, err := packageOf(ctx, store, each); err == nil {
				packages[id] = found
			}
		}
	}
	return packages
}

// Declared implements lifecycle.Normalizer.
func (n paramsNormalizer) Declared(values family.Record) family.Record {
	if !family.Known(assignment.Params.In(values)) {
		return values
	}
	found, declared := n[packageIDOf(values)], maps.Clone(values)
	if found.Id != "" {
		assignment.PluginId.Set(declared, types.StringValue(found.PluginId)) // a create does not send it, but clashes on it
	}
	assignment.Params.Set(declared, types.StringValue(schemaOf(found).declared(assignment.Params.Canonical(values).ValueString())))
	return declared
}

// Held implements lifecycle.Normalizer. Without its package, the server's defaults cannot be told from a person's
// edits, but an assignment that has not been written since it was last seen has neither.
func (n paramsNormalizer) Held(object, known family.Record) family.Record {
	_, readable := n[packageIDOf(object)]
	if at := assignment.UpdatedAt.In(known); !readable && family.Known(at) && at.Equal(assignment.UpdatedAt.In(object)) {
		object = maps.Clone(object)
		assignment.Params.Set(object, assignment.Params.In(known))
	}
	return n.Declared(object)
}

// declared drops an object's secrets, defaults and blank strings, and gives what is left the schema's types.
func (s paramSchema) declared(document string) string {
	members := family.Members(document)
	for key, raw := range members {
		property := s.Properties[key]
		value, fallback := property.coerced(string(raw)), property.coerced(string(property.Default))
		onlyDefaults := property.Properties != nil && value == "{}"
		defaulted := family.SameJSON(value, fallback) || value == "null" && fallback != ""
		blank := value == `""` && fallback == ""
		if property.SecretRef && !isBinding(raw) || property.isSecret(string(raw)) || blank || families.PluginAssignment.Material.IsReference(raw) || onlyDefaults || defaulted {
			delete(members, key)
		} else {
			members[key] = json.RawMessage(value)
		}
	}
	return family.Document(members)
}

func (s paramSchema) coerced(value string) string {
	if value == "" || value == "null" {
		return value
	}
	var text string
	isText := json.Unmarshal([]byte(value), &text) == nil
	switch kind := string(s.Type); {
	case value[0] == '[':
		return s.eachItem(value, paramSchema.coerced)
	case value[0] == '{':
		if s.Properties != nil {
			return s.declared(value)
		}
	case kind == `"string"` && !isText:
		return family.Document(value)
	case (kind == `"integer"` || kind == `"number"` || kind == `"boolean"`) && isText && json.Valid([]byte(text)):
		return text
	}
	return value
}
