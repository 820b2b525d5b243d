package emulator

import (
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"
)

// A rule's other required fields are not looked at until the row is validated.
var ruleFieldsCheckedEarly = []string{"name", "scope_type"}

// acceptFields checks a body against the schema of a create or an update, and returns the fields to store.
func (c *call) acceptFields(body Object, schema *openapi3.Schema) (Object, *reply) {
	accepted := Object{}
	for _, name := range slices.Sorted(maps.Keys(body)) {
		if f := c.acceptField(accepted, name, body[name], schema); f != nil {
			f.field = name
			return nil, c.table.dialect.refuse(*f)
		}
	}
	for _, name := range schema.Required {
		if accepted[name] != nil {
			continue
		}
		kind := missing
		if c.route.collection == Rules && !slices.Contains(ruleFieldsCheckedEarly, name) {
			kind = emptied
		}
		return nil, c.table.dialect.refuse(flaw{kind: kind, field: name, message: "is required"})
	}
	return c.table.completed(accepted, schema), nil
}

func (c *call) acceptField(accepted Object, name string, value any, schema *openapi3.Schema) *flaw {
	d, property := c.table.dialect, propertyOf(schema, name)
	forgiving := d == lenient || d == framework
	text, isText := value.(string)
	trimmed := strings.TrimSpace(text)
	switch {
	case property == nil && forgiving:
		return nil
	case property == nil:
		return &flaw{kind: unknownKey, message: "is not a known field"}
	case value == nil && property.Nullable:
		accepted[name] = nil
		return nil
	case value == nil && forgiving:
		return nil
	case value == nil:
		return &flaw{kind: emptied, message: "must not be null"}
	case isText && d == strict && (trimmed == "" || trimmed != text):
		return &flaw{kind: malformed, message: "must not be empty or padded"}
	case isText && trimmed == "" && property.Type.Is(openapi3.TypeString) && len(property.Enum) == 0:
		if !c.table.mayBeNull(name) {
			return &flaw{kind: emptied, message: "is required"}
		}
		accepted[name] = nil
		return nil
	case isText && property.Format == "uuid":
		value = strings.ToLower(trimmed)
	case isText:
		value = trimmed
	}
	if f := nestedFlaw(name, value, property); f != nil {
		return f
	}
	if f := checkValue(value, property); f != nil && !c.skipsCheck(f, name) {
		return f
	}
	accepted[name] = withDoubles(value)
	return nil
}

func (s *shape) mayBeNull(name string) bool {
	stored := propertyOf(s.response, name)
	return stored != nil && stored.Nullable && !slices.Contains(s.create.Required, name)
}

func checkValue(value any, schema *openapi3.Schema) *flaw {
	if !wellFormed(value, schema) {
		return &flaw{kind: malformed, message: "is invalid"}
	}
	tooLong := &flaw{kind: outOfBounds, message: "length must be less than or equal to %{max}"}
	if text, _ := value.(string); schema.Extensions["x-length-unit"] == "bytes" && schema.MaxLength != nil &&
		uint64(len(text)) > *schema.MaxLength {
		return tooLong
	}
	err := schema.VisitJSON(value)
	if err == nil {
		return nil
	}
	var broken *openapi3.SchemaError
	if errors.As(err, &broken) {
		switch broken.SchemaField {
		case "minimum":
			return &flaw{kind: outOfBounds, message: "must be more than or equal to %{min}"}
		case "maximum":
			return &flaw{kind: outOfBounds, message: "must be less than or equal to %{max}"}
		case "minLength", "minItems":
			return &flaw{kind: outOfBounds, message: "length must be greater than or equal to %{min}"}
		case "maxLength", "maxItems":
			return tooLong
		case "pattern", "not":
			return &flaw{kind: outOfBounds, message: "has an invalid format"}
		}
	}
	return &flaw{kind: malformed, message: "is invalid"}
}

// wellFormed covers what the schema library lets through: any text as a UUID, and 1.0 or 1e30 as an integer.
func wellFormed(value any, schema *openapi3.Schema) bool {
	switch value := value.(type) {
	case string:
		return schema.Format != "uuid" || isUUID(value)
	case json.Number:
		_, err := value.Int64()
		return err == nil || !schema.Type.Is(openapi3.TypeInteger)
	case []any:
		return schema.Items == nil ||
			!slices.ContainsFunc(value, func(item any) bool { return !wellFormed(item, schema.Items.Value) })
	}
	return true
}
