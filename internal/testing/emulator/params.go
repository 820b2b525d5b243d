package emulator

import (
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"
)

const secretReferencePrefix = "secretref:"

// settleParams gives an unstored assignment the params that the server would keep, and returns their problems.
func settleParams(schema Object, before, after *row) []string {
	if before == nil {
		before = &row{}
	}
	params, properties := after.fields.child("params").with(nil), schema.child("properties")
	after.material = map[string]string{}
	for name := range properties {
		if properties.child(name).flag("secretRef") {
			sealParam(name, params, before, after)
		}
	}
	after.fields["params"] = map[string]any(params)
	return paramProblems(schema, params)
}

// sealParam swaps plaintext for a new reference. The secret stays when its key is left out or its reference is sent.
func sealParam(name string, params Object, before, after *row) {
	sent, isText := params[name].(string)
	kept := before.fields.child("params").Text(name)
	switch {
	case !isText && params[name] != nil:
		// The schema check reports it.
	case sent == "" && kept == "":
		delete(params, name)
	case sent == "" || sent == kept:
		params[name] = kept
		if plaintext, known := before.material[name]; known {
			after.material[name] = plaintext
		}
	case !strings.HasPrefix(sent, secretReferencePrefix) && !strings.HasPrefix(sent, "credentialref:"):
		params[name], after.material[name] = secretReferencePrefix+name+":"+strings.ToLower(rand.Text()), sent
	}
}

// coerce returns the value as the schema's type, or unchanged when it cannot be read as one.
func coerce(value any, schemaType string) any {
	text := strings.TrimSpace(fmt.Sprint(value))
	switch value.(type) {
	case json.Number, bool:
		if schemaType == openapi3.TypeString {
			return text
		}
	case string:
		whole, notWhole := strconv.ParseInt(text, 10, 64)
		_, notNumber := strconv.ParseFloat(text, 64)
		switch {
		case schemaType == openapi3.TypeInteger && notWhole == nil:
			return json.Number(strconv.FormatInt(whole, 10))
		case schemaType == openapi3.TypeNumber && notNumber == nil && json.Valid([]byte(text)):
			return json.Number(text)
		case schemaType == openapi3.TypeBoolean && (text == "true" || text == "false"):
			return text == "true"
		}
	}
	return value
}

// waived reports whether a top-level property may be left out although the schema requires it.
func waived(property Object) bool {
	fallback, isText := property["default"].(string)
	blank := property["default"] == nil || isText && strings.TrimSpace(fallback) == ""
	return property.flag("x-serviceradar-credential-materialized") || property.flag("x-serviceradar-ui-hidden") && blank
}

func paramProblems(schema, params Object) []string {
	schema = schema.with(nil)
	delete(schema, "$schema")
	var parsed openapi3.Schema
	if err := json.Unmarshal(encode(schema), &parsed); err != nil {
		return []string{"the package's config_schema cannot be read"}
	}
	parsed.Required = slices.DeleteFunc(parsed.Required, func(name string) bool { return waived(schema.child("properties").child(name)) })
	err := parsed.VisitJSON(map[string]any(params), openapi3.MultiErrors(), openapi3.SetSchemaErrorMessageCustomizer(briefSchemaError))
	if err == nil {
		return nil
	}
	all := openapi3.MultiError{err}
	errors.As(err, &all)
	problems := make([]string, len(all))
	for i, problem := range all {
		problems[i] = problem.Error()
	}
	slices.Sort(problems)
	return problems
}

// SaveInUI imitates a person who opens an assignment in the UI, changes the given params, and saves.
func (s *Server) SaveInUI(id string, changes Object) {
	s.mu.RLock()
	_, stored := s.mustFind(id, PluginAssignments)
	params := normalized(s.packageOf(stored).fields.child("config_schema"), map[string]any(stored.fields.child("params").with(changes.jsonCopy())))
	s.mu.RUnlock()
	s.Edit(PluginAssignments, id, Object{"params": params})
}

// normalized adds defaults at any depth, coerces values, and drops blank strings.
func normalized(schema Object, value any) any {
	switch value := value.(type) {
	case []any:
		items := make([]any, len(value))
		for i, item := range value {
			items[i] = normalized(schema.child("items"), item)
		}
		return items
	case map[string]any:
		members, properties := map[string]any{}, schema.child("properties")
		for name := range properties {
			if fallback := properties.child(name)["default"]; fallback != nil {
				members[name] = fallback
			}
		}
		for name, member := range value {
			if member != nil && member != "" {
				members[name] = normalized(properties.child(name), member)
			}
		}
		return members
	}
	return coerce(value, schema.Text("type"))
}
