package hooks

import (
	"context"
	"encoding/json"
	"maps"

	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/api"
	"github.com/serviceradar/terraform-provider-serviceradar/gen/families"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/remote"
)

// paramSchema is the part of a package's JSON Schema that changes what the server stores.
type paramSchema struct {
	Type       json.RawMessage        `json:"type"`
	Default    json.RawMessage        `json:"default"`
	SecretRef  bool                   `json:"secretRef"`
	Properties map[string]paramSchema `json:"properties"`
}

func schemaOf(p api.PluginPackage) (schema paramSchema) {
	if p.ConfigSchema != nil {
		_ = json.Unmarshal(*p.ConfigSchema, &schema) // a part that has another shape adds no defaults
	}
	return schema
}

func declaredAssignment(ctx context.Context, store *remote.Store, values family.Record) (family.Record, error) {
	found, err := packageOf(ctx, store, values)
	if err != nil || !family.Known(values[params]) {
		return values, err
	}
	declared := maps.Clone(values)
	if found.Id != "" {
		declared["plugin_id"] = types.StringValue(found.PluginId) // a create does not send it, but clashes on it
	}
	declared[params] = types.StringValue(schemaOf(found).declared(families.PluginAssignment.SendableText(values, params)))
	return declared, nil
}

// declared drops an object's secrets and defaults, and gives what is left the schema's types.
func (s paramSchema) declared(document string) string {
	members := family.Members(document)
	for key, raw := range members {
		property := s.Properties[key]
		value, fallback := property.coerced(string(raw)), property.coerced(string(property.Default))
		onlyDefaults := property.Properties != nil && value == "{}"
		defaulted := family.SameJSON(value, fallback) || value == "null" && fallback != ""
		if property.SecretRef || families.PluginAssignment.Material.IsReference(raw) || onlyDefaults || defaulted {
			delete(members, key)
		} else {
			members[key] = json.RawMessage(value)
		}
	}
	return family.Document(members)
}

func (s paramSchema) coerced(value string) string {
	if value == "" || value == "null" || value[0] == '[' {
		return value
	}
	var text string
	isText := json.Unmarshal([]byte(value), &text) == nil
	switch kind := string(s.Type); {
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
