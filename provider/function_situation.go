package provider

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/former/monitoring"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/records"
)

// conditionsOf describes what a node meets, with further keys that take any value.
func conditionsOf(more ...string) *family.Attribute {
	text := &family.Attribute{Type: types.StringType}
	a := &family.Attribute{Fields: []family.Attribute{
		{Name: "failure", Type: types.StringType, Limits: family.Limits{Enum: []string{monitoring.Refused, monitoring.Timeout}}},
		{Name: "status_code", Type: types.Int64Type, Limits: family.Limits{Minimum: new(100.0), Maximum: new(599.0)}},
		{Name: "body", Type: types.StringType},
		{Name: "headers", Type: types.MapType{ElemType: types.StringType}, Element: text},
		{Name: "latency_ms", Type: types.Float64Type, Limits: family.Limits{Minimum: new(0.0)}},
		{Name: "days_remaining", Type: types.Float64Type},
		{Name: "rcode", Type: types.Int64Type},
		{Name: "answers", Type: types.ListType{ElemType: types.StringType}, Element: text},
		{Name: "rows", Type: types.StringType, Limits: family.Limits{Accepts: []string{family.JSONArray, family.JSONInteger}, Minimum: new(0.0)}},
	}}
	for _, name := range more {
		a.Fields = append(a.Fields, family.Attribute{Name: name, Type: types.StringType, Limits: family.Limits{
			Accepts: []string{family.JSONString, family.JSONNumber, family.JSONBoolean, family.JSONArray, family.JSONObject},
		}})
	}
	members := map[string]attr.Type{}
	for i, member := range a.Fields {
		a.Fields[i].Field, members[member.Name] = member.Name, member.Type
	}
	a.Type = types.ObjectType{AttrTypes: members}
	return a
}

func conditionsIn(written tftypes.Value, at path.Path, problems *diag.Diagnostics, more ...string) (met monitoring.Conditions) {
	a := conditionsOf(more...)
	document := a.Encode(records.Validate(a, written, at, problems))
	_ = errors.Join(json.Unmarshal(document, &met), json.Unmarshal(document, &met.Fields)) // what does not fit has been reported
	met.Failure = strings.ToLower(strings.TrimSpace(met.Failure))
	return met
}

func situationIn(written tftypes.Value, graph *monitoring.Check, problems *diag.Diagnostics) monitoring.Situation {
	const overrides = "nodes"
	s := monitoring.Situation{Conditions: conditionsIn(written, path.Root("situation"), problems, overrides), Nodes: map[string]monitoring.Conditions{}}
	var sources []string
	for _, n := range graph.Nodes {
		if n.Kind.IsProbe() || n.Kind.IsSignal() {
			sources = append(sources, n.ID)
		}
	}
	byNode := records.Entries(written)[overrides]
	if !byNode.IsNull() && records.Entries(byNode) == nil {
		problems.AddError("Invalid value for situation.nodes", "Write nodes = { ID = { ... } }.")
	}
	for id, own := range records.Entries(byNode) {
		if !slices.Contains(sources, id) {
			problems.AddError(fmt.Sprintf("Unknown node %q", id), "The graph's probes and signals are: "+strings.Join(sources, ", ")+".")
			continue
		}
		s.Nodes[id] = conditionsIn(own, path.Root("situation").AtName(overrides).AtName(id), problems, graph.Node(id).Fields()...)
	}
	return s
}
