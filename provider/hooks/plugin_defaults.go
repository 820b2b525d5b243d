package hooks

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/lifecycle"
)

// completeParams gives a write the params that the UI would send, since the REST route may add no defaults.
func completeParams(ctx context.Context, c *lifecycle.Change, schema paramSchema, w *lifecycle.Write) {
	sent := assignment.Params.In(w.Call.Values)
	if !c.Creates() && !family.Known(sent) {
		return
	}
	params := schema.completed(cmp.Or(assignment.Params.Canonical(c.Planned).ValueString(), "{}"))
	if c.Updates() {
		held, err := c.Store.Get(ctx, c.Family, c.Prior)
		if err != nil {
			c.Report(ctx, "update", c.Planned, err)
			return
		}
		guardNestedSecrets(c, schema, assignment.Params.In(held).ValueString())
		params = schema.withUnseenOf(params, assignment.Params.In(held).ValueString(), assignment.Params.In(c.Prior).ValueString())
	}
	members := family.Members(params)
	for key, raw := range family.Members(sent.ValueString()) {
		if _, isMaterial := w.Call.Material[key]; isMaterial {
			members[key] = raw
		}
	}
	w.Call.Values = maps.Clone(w.Call.Values)
	assignment.Params.Set(w.Call.Values, types.StringValue(family.Document(members)))
}

// completed adds the schema's defaults to a JSON value at any depth, and gives it the schema's types.
func (s paramSchema) completed(value string) string {
	if strings.HasPrefix(value, "[") {
		return s.eachItem(value, paramSchema.completed)
	}
	if !strings.HasPrefix(value, "{") {
		return s.coerced(value)
	}
	members := family.Members(value)
	for key, property := range s.Properties {
		given, fallback := string(members[key]), string(property.Default)
		switch {
		case property.SecretRef:
		case given != "" && given != "null":
			members[key] = json.RawMessage(property.completed(given))
		case fallback != "" && fallback != "null":
			members[key] = json.RawMessage(property.completed(fallback))
		case given == "" && property.Required == nil:
			if nested := property.completed("{}"); nested != "{}" {
				members[key] = json.RawMessage(nested)
			}
		}
	}
	return family.Document(members)
}

// withUnseenOf adds to a JSON value the secrets and blank strings, at any depth, that the server holds and no plan shows.
// An update replaces params whole, and would remove them.
func (s paramSchema) withUnseenOf(value, held, shown string) string {
	var items, heldItems, shownItems []json.RawMessage
	if json.Unmarshal([]byte(value), &items) == nil && json.Unmarshal([]byte(held), &heldItems) == nil && items != nil {
		_ = json.Unmarshal([]byte(shown), &shownItems) // what is no array shows no item
		for i := range min(len(items), len(heldItems), len(shownItems)) {
			items[i] = json.RawMessage(cmp.Or(s.Items, &paramSchema{}).withUnseenOf(string(items[i]), string(heldItems[i]), string(shownItems[i])))
		}
		return family.Document(items)
	}
	if !strings.HasPrefix(value, "{") {
		return value
	}
	members, shownMembers := family.Members(value), family.Members(shown)
	for key, raw := range family.Members(held) {
		switch property := s.Properties[key]; {
		case property.isSecret(string(raw)) && isBlank(string(members[key])):
			members[key] = raw
		case members[key] != nil:
			members[key] = json.RawMessage(property.withUnseenOf(string(members[key]), string(raw), string(shownMembers[key])))
		case shownMembers[key] != nil, property.SecretRef:
		case string(raw) == `""` && (property.Type == nil || bytes.Contains(property.Type, []byte(`"string"`))):
			members[key] = raw
		case property.Properties != nil && property.coerced(string(raw)) == "{}":
			members[key] = raw
		}
	}
	return family.Document(members)
}

func (s paramSchema) eachItem(array string, convert func(paramSchema, string) string) string {
	var items []json.RawMessage
	if s.Items == nil || json.Unmarshal([]byte(array), &items) != nil {
		return array
	}
	for i, item := range items {
		items[i] = json.RawMessage(convert(*s.Items, string(item)))
	}
	return family.Document(items)
}

// sendMissingKeys plans an update for a newly written key that the server lacks, even one whose value is blank or the
// default: nothing adds defaults on the way to the agent.
func sendMissingKeys(ctx context.Context, c *lifecycle.Change) {
	params := func(values family.Record) string {
		return family.ComposedJSON(assignment.Params.Canonical(values).ValueString())
	}
	if assignment.Params.In(c.Planned).Equal(assignment.Params.In(c.Prior)) || !lacksKey(params(c.Prior), params(c.Planned)) {
		return
	}
	if held, err := c.Store.Get(ctx, c.Family, c.Prior); err != nil || lacksKey(params(held), params(c.Planned)) {
		c.Changed = append(c.Changed, assignment.Params.Name())
	}
}

// lacksKey reports whether a JSON document lacks a key, at any depth, that another has.
func lacksKey(held, written string) bool {
	var heldItems, writtenItems []json.RawMessage
	if json.Unmarshal([]byte(written), &writtenItems) == nil && json.Unmarshal([]byte(held), &heldItems) == nil {
		return !slices.EqualFunc(heldItems, writtenItems, func(x, y json.RawMessage) bool { return !lacksKey(string(x), string(y)) })
	}
	members := family.Members(held)
	for key, value := range family.Members(written) {
		if members[key] == nil || lacksKey(string(members[key]), string(value)) {
			return true
		}
	}
	return false
}
