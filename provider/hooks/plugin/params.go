package plugin

import (
	"bytes"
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
	document := p.ConfigSchema().Raw().ValueString()
	_ = json.Unmarshal([]byte(document), &schema) // a part that has another shape adds no defaults
	return schema
}

// jsonObject is a parsed JSON object, whose values can be of any JSON type.
type jsonObject = map[string]any

// parse reads JSON, and keeps every digit of a number. What is not JSON reads as null.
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
	value  any
	place  string // for people, such as targets[0].host
	id     string // the place with its keys quoted, so that no two values share one
	itemID string // the id of the nearest array item that holds the value; "" if there is none
}

// item returns the param of an array's item.
func (p param) item(i int, value any) param {
	index := fmt.Sprintf("[%d]", i)
	item := param{value: value, place: p.place + index, id: p.id + index, itemID: p.id + index}
	if p.Items != nil {
		item.paramSchema = *p.Items
	}
	return item
}

// member returns the param of an object's member.
func (p param) member(key string, value any) param {
	return param{
		paramSchema: p.Properties[key],
		value:       value,
		place:       placeOf(p.place, key),
		id:          p.id + strconv.Quote(key),
		itemID:      p.itemID,
	}
}

// walk returns a copy of a value in which visit has replaced every value, each after those inside it.
func (p param) walk(visit func(param) any) any {
	switch value := p.value.(type) {
	case []any:
		items := make([]any, len(value))
		for i, item := range value {
			items[i] = p.item(i, item).walk(visit)
		}
		p.value = items
	case jsonObject:
		members := jsonObject{}
		for _, key := range slices.Sorted(maps.Keys(value)) {
			members[key] = p.member(key, value[key]).walk(visit)
		}
		p.value = members
	}
	return visit(p)
}

// rewrite gives every scalar the schema's type, and has edit change a copy of every object.
func (s paramSchema) rewrite(value any, edit func(param, jsonObject)) any {
	return param{paramSchema: s, value: value}.walk(func(p param) any {
		if members, isObject := p.value.(jsonObject); isObject {
			edit(p, members)
			return members
		}
		return p.typed()
	})
}

// typed converts a scalar to its schema's type, where it can. A secret stays as it is.
func (p param) typed() any {
	if p.SecretRef {
		return p.value
	}
	kind := string(p.Type)
	switch value := p.value.(type) {
	case bool, json.Number:
		if kind == `"string"` {
			return family.Document(value)
		}
	case string:
		wantsLiteral := kind == `"integer"` || kind == `"number"` || kind == `"boolean"`
		if wantsLiteral && json.Valid([]byte(value)) {
			return parse(value)
		}
	}
	return p.value
}

// flattened lists a value after all those inside it.
func (s paramSchema) flattened(value any) (all []param) {
	param{paramSchema: s, value: value}.walk(func(p param) any {
		all = append(all, p)
		return p.value
	})
	return all
}

// valuesByID indexes params and every value inside them by param.id.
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

// normalized drops the secrets, defaults and blank strings of params, and gives what is left the schema's types.
func (s paramSchema) normalized(params jsonObject) string {
	if s.Properties == nil {
		s.Properties = map[string]paramSchema{}
	}
	return family.Document(s.reduced(params))
}

// reduced does the work of normalized for any value. It leaves alone an object whose keys the schema does not describe.
func (s paramSchema) reduced(value any) any {
	return s.rewrite(value, func(p param, members jsonObject) {
		if p.Properties == nil {
			return
		}
		maps.DeleteFunc(members, func(key string, value any) bool { return p.Properties[key].isIgnored(value) })
	})
}

// isIgnored reports whether comparisons leave out a reduced value: a secret, which no configuration holds, or a value
// that means the same as none.
func (s paramSchema) isIgnored(value any) bool {
	object, isObject := value.(jsonObject)
	switch {
	case s.SecretRef && !isBinding(value), s.isSecret(value):
		return true
	case hasPrefix(value, families.PluginAssignment.Material.ReferencePrefix):
		return true
	case s.Properties != nil && isObject && len(object) == 0:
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
		value, given := members[key]
		if property.SecretRef || value != nil {
			continue
		}
		if fallback := parse(property.Default); fallback != nil {
			members[key] = property.rewrite(fallback, addDefaults)
			continue
		}
		// An object that is left out is made from its members' defaults, unless it has required members.
		if !given && property.Required == nil {
			if nested := property.completed(jsonObject{}); len(nested) > 0 {
				members[key] = nested
			}
		}
	}
}

// withUnseenOf adds to params the secrets and blank strings, at any depth, that the server has stored and no plan has
// shown. An update replaces params whole, and would remove them. A new item of an array takes nothing.
func (s paramSchema) withUnseenOf(params, stored, shown jsonObject) jsonObject {
	storedByID := valuesByID(stored)
	shownByID := valuesByID(shown)
	addUnseen := func(p param, members jsonObject) {
		if _, itemShown := shownByID[p.itemID]; !itemShown {
			return
		}
		storedMembers, _ := storedByID[p.id].(jsonObject)
		for key, value := range storedMembers {
			member := p.member(key, value)
			_, given := members[key]
			_, wasShown := shownByID[member.id]
			keepsSecret := member.isSecret(value) && isBlank(members[key])
			keepsEmpty := member.isEmpty() && !member.SecretRef && !given && !wasShown
			if keepsSecret || keepsEmpty {
				members[key] = value
			}
		}
	}
	merged, _ := s.rewrite(params, addUnseen).(jsonObject)
	return merged
}

// isEmpty reports whether a param is "" where text is allowed, or an object of which comparisons leave nothing.
func (p param) isEmpty() bool {
	allowsText := p.Type == nil || bytes.Contains(p.Type, []byte(`"string"`))
	if p.value == "" && allowsText {
		return true
	}
	return p.Properties != nil && family.Document(p.reduced(p.value)) == "{}"
}
