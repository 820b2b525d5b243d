package plugin

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/families"
	"github.com/serviceradar/terraform-provider-serviceradar/gen/views"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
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

func schemaOf(p views.PluginPackage) (schema paramSchema) {
	_ = json.Unmarshal([]byte(p.ConfigSchema().Raw().ValueString()), &schema) // a part that has another shape adds no defaults
	return schema
}

// jsonObject is a parsed JSON object, whose values can be of any JSON type.
type jsonObject = map[string]any

// parse keeps every digit of a number. What is not JSON reads as null.
func parse[T ~string | ~[]byte](document T) any {
	value, _ := jsonschema.UnmarshalJSON(strings.NewReader(string(document)))
	return value
}

// parseObject reads anything but an object as an empty one.
func parseObject(document string) jsonObject {
	if object, isObject := parse(document).(jsonObject); isObject {
		return object
	}
	return jsonObject{}
}

func paramsOf(values family.Record) jsonObject {
	return parseObject(assignmentOf(values).Params().Value())
}

// param is a value inside params, with its schema, which is empty where the package describes none.
type param struct {
	paramSchema
	value any
	place string // for people, such as targets[0].host
	// id is the place with its keys quoted, so that no two values share one. item is that of the nearest array's item.
	id, item string
}

// walk returns a copy of a value in which visit has replaced every value, each after those inside it.
func (p param) walk(visit func(param) any) any {
	switch value := p.value.(type) {
	case []any:
		items := make([]any, len(value))
		for i, item := range value {
			index := fmt.Sprintf("[%d]", i)
			items[i] = param{*cmp.Or(p.Items, &paramSchema{}), item, p.place + index, p.id + index, p.id + index}.walk(visit)
		}
		p.value = items
	case jsonObject:
		members := jsonObject{}
		for _, key := range slices.Sorted(maps.Keys(value)) {
			members[key] = param{p.Properties[key], value[key], placeOf(p.place, key), p.id + strconv.Quote(key), p.item}.walk(visit)
		}
		p.value = members
	}
	return visit(p)
}

// rewrite gives every scalar the schema's type, and has edit change a copy of every object.
func (s paramSchema) rewrite(value any, edit func(param, jsonObject)) any {
	return param{paramSchema: s, value: value}.walk(func(p param) any {
		switch value, kind := p.value, string(p.Type); typed := value.(type) {
		case jsonObject:
			edit(p, typed)
		case bool, json.Number:
			if kind == `"string"` && !p.SecretRef {
				return family.Document(value)
			}
		case string:
			if (kind == `"integer"` || kind == `"number"` || kind == `"boolean"`) && !p.SecretRef && json.Valid([]byte(typed)) {
				return parse(typed)
			}
		}
		return p.value
	})
}

// flattened lists a value after all those inside it.
func (s paramSchema) flattened(value any) (all []param) {
	param{paramSchema: s, value: value}.walk(func(p param) any {
		all = append(all, p)
		return p.value
	})
	return all
}

func valuesByID(params jsonObject) map[string]any {
	values := map[string]any{}
	for _, p := range (paramSchema{}).flattened(params) {
		values[p.id] = p.value
	}
	return values
}

func placeOf(parent, key string) string {
	if parent == "" {
		return key
	}
	return parent + "." + key
}

// declared drops the secrets, defaults and blank strings of params, and gives what is left the schema's types.
func (s paramSchema) declared(params jsonObject) string {
	if s.Properties == nil {
		s.Properties = map[string]paramSchema{}
	}
	return family.Document(s.reduced(params))
}

// reduced is declared for any value. It leaves alone an object whose keys the schema does not describe.
func (s paramSchema) reduced(value any) any {
	return s.rewrite(value, func(p param, members jsonObject) {
		maps.DeleteFunc(members, func(key string, value any) bool { return p.Properties != nil && p.Properties[key].goesUnsaid(value) })
	})
}

// goesUnsaid reports a reduced value that no configuration holds, or that says nothing.
func (s paramSchema) goesUnsaid(value any) bool {
	object, isObject := value.(jsonObject)
	switch {
	case s.SecretRef && !isBinding(value), s.isSecret(value), hasPrefix(value, families.PluginAssignment.Material.ReferencePrefix),
		s.Properties != nil && isObject && len(object) == 0:
		return true
	case s.Default == nil:
		return value == ""
	}
	return value == nil || sameJSON(value, s.reduced(parse(s.Default)))
}

func sameJSON(x, y any) bool { return family.SameJSON(family.Document(x), family.Document(y)) }

// completed adds the schema's defaults to params at any depth, and gives them the schema's types.
func (s paramSchema) completed(params jsonObject) jsonObject {
	completed, _ := s.rewrite(params, addDefaults).(jsonObject)
	return completed
}

func addDefaults(p param, members jsonObject) {
	for key, property := range p.Properties {
		switch value, given := members[key]; {
		case property.SecretRef || value != nil:
		case parse(property.Default) != nil:
			members[key] = property.rewrite(parse(property.Default), addDefaults)
		case !given && property.Required == nil:
			if nested := property.completed(jsonObject{}); len(nested) > 0 {
				members[key] = nested
			}
		}
	}
}

// withUnseenOf adds to params the secrets and blank strings, at any depth, that the server holds and no plan shows. An
// update replaces params whole, and would remove them. A new item of an array takes nothing.
func (s paramSchema) withUnseenOf(params, held, shown jsonObject) jsonObject {
	heldAt, shownAt := valuesByID(held), valuesByID(shown)
	merged, _ := s.rewrite(params, func(p param, members jsonObject) {
		heldMembers, _ := heldAt[p.id].(jsonObject)
		_, itemShown := shownAt[p.item]
		for key, value := range heldMembers {
			_, given := members[key]
			_, seen := shownAt[p.id+strconv.Quote(key)]
			property := p.Properties[key]
			blank := value == "" && (property.Type == nil || bytes.Contains(property.Type, []byte(`"string"`))) ||
				property.Properties != nil && family.Document(property.reduced(value)) == "{}"
			if itemShown && (property.isSecret(value) && isBlank(members[key]) || blank && !given && !seen && !property.SecretRef) {
				members[key] = value
			}
		}
	}).(jsonObject)
	return merged
}
