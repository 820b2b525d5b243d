package provider

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring/graph"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/records"
)

// overridesKey holds what single nodes meet, in a situation.
const overridesKey = "nodes"

// conditionsAttribute describes what a node meets, with further keys that take any value.
func conditionsAttribute(more ...string) *family.Attribute {
	text := &family.Attribute{Type: types.StringType}
	a := &family.Attribute{Fields: []family.Attribute{
		{Name: "failure", Type: types.StringType, Limits: family.Limits{Enum: []string{graph.Refused, graph.Timeout}}},
		{Name: "status_code", Type: types.Int64Type, Limits: family.Limits{Minimum: new(100.0), Maximum: new(599.0)}},
		{Name: "body", Type: types.StringType},
		{Name: "headers", Type: types.MapType{ElemType: types.StringType}, Element: text},
		{Name: "latency_ms", Type: types.Float64Type, Limits: family.Limits{Minimum: new(0.0)}},
		{Name: "days_remaining", Type: types.Float64Type},
		{Name: "rcode", Type: types.Int64Type},
		{Name: "answers", Type: types.ListType{ElemType: types.StringType}, Element: text},
		{Name: "rows", Type: types.StringType, Limits: family.Limits{Accepts: []string{family.JSONArray, family.JSONInteger}, Minimum: new(0.0)}},
	}}
	anyValue := family.Limits{Accepts: []string{family.JSONString, family.JSONNumber, family.JSONBoolean, family.JSONArray, family.JSONObject}}
	for _, name := range more {
		a.Fields = append(a.Fields, family.Attribute{Name: name, Type: types.StringType, Limits: anyValue})
	}
	memberTypes := map[string]attr.Type{}
	for i, member := range a.Fields {
		a.Fields[i].Field = member.Name
		memberTypes[member.Name] = member.Type
	}
	a.Type = types.ObjectType{AttrTypes: memberTypes}
	return a
}

func conditionsIn(written tftypes.Value, at path.Path, problems *diag.Diagnostics, more ...string) graph.Conditions {
	a := conditionsAttribute(more...)
	document := a.Encode(records.Validate(a, written, at, problems))
	var met graph.Conditions
	_ = json.Unmarshal(document, &met) // what does not fit has been reported
	_ = json.Unmarshal(document, &met.Fields)
	met.Failure = strings.ToLower(strings.TrimSpace(met.Failure))
	return met
}

func situationIn(written tftypes.Value, check *graph.Check, problems *diag.Diagnostics) graph.Situation {
	at := path.Root("situation")
	situation := graph.Situation{Conditions: conditionsIn(written, at, problems, overridesKey), Nodes: map[string]graph.Conditions{}}

	var sources []string
	for _, n := range check.Nodes.Items {
		if n.IsProbe() || n.IsSignal() {
			sources = append(sources, n.ID.Value)
		}
	}
	overrides := records.Entries(written)[overridesKey]
	if !overrides.IsNull() && records.Entries(overrides) == nil {
		problems.AddError("Invalid value for situation.nodes", "Write nodes = { ID = { ... } }.")
	}
	for id, own := range records.Entries(overrides) {
		if !slices.Contains(sources, id) {
			problems.AddError(fmt.Sprintf("Unknown node %q", id), "The graph's probes and signals are: "+strings.Join(sources, ", ")+".")
			continue
		}
		situation.Nodes[id] = conditionsIn(own, at.AtName(overridesKey).AtName(id), problems, check.Node(id).SituationFields()...)
	}
	return situation
}
