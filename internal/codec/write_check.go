package codec

import (
	"maps"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/views"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring/graph"
)

// WriteCheck returns a copy of the record that a check was parsed from, with all that the graph derives filled in, and
// without what the server would fill in again. Nodes that are written by hand keep the keys that the graph has no use for.
func WriteCheck(values family.Record, c *graph.Check) family.Record {
	check := views.DeclarativeCheckOf(maps.Clone(values))
	if c.Shorthand != nil {
		writeShorthandGraph(check, c)
	} else {
		writeTimeouts(check, c)
		omitDefaultHandles(check, c)
	}
	writeTextInputs(check, c)
	if policy := check.AlertPolicy(); policy.IsKnown() && policy.OpenOnStatuses().IsNull() {
		check.SetAlertPolicy(policy.SetOpenOnStatuses(DefaultStatuses(c)))
	}
	if layout := check.UILayout(); layout.IsKnown() && layout.Nodes().IsNull() && layout.Viewport().IsNull() {
		check.SetUILayout(views.DeclarativeCheckOf(nil).UILayout())
	}
	return check.Record()
}

// DefaultStatuses is the value that open_on_statuses has when it is left out.
func DefaultStatuses(c *graph.Check) types.List {
	statuses, known := c.DefaultStatuses()
	if !known {
		return types.ListUnknown(types.StringType)
	}
	names := make([]string, len(statuses))
	for i, status := range statuses {
		names[i] = string(status)
	}
	return family.TextList(names...)
}

// WithTimeouts returns a copy of the record that a check's nodes were parsed from, with the timeouts that they have now.
func WithTimeouts(values family.Record, c *graph.Check) family.Record {
	check := views.DeclarativeCheckOf(maps.Clone(values))
	writeTimeouts(check, c)
	return check.Record()
}

func writeTimeouts(check views.DeclarativeCheck, c *graph.Check) {
	hasNewTimeout := func(n *graph.Node) bool { return n.TimeoutIsDerived || n.TimeoutMs.IsNull() }
	if !slices.ContainsFunc(c.TimedProbes(), hasNewTimeout) {
		return
	}
	nodes := check.Nodes().All()
	for i, node := range nodes {
		n := c.Nodes.Items[i]
		if !hasNewTimeout(n) {
			continue
		}
		ms := writeNumber(n.TimeoutMs)
		switch n.Kind {
		case graph.HTTPRequest:
			node.SetHTTPRequest(node.HTTPRequest().SetTimeoutMs(ms))
		case graph.TCPConnect:
			node.SetTCPConnect(node.TCPConnect().SetTimeoutMs(ms))
		case graph.TLSHandshake:
			node.SetTLSHandshake(node.TLSHandshake().SetTimeoutMs(ms))
		case graph.DNSLookup:
			node.SetDNSLookup(node.DNSLookup().SetTimeoutMs(ms))
		}
	}
	if nodes != nil {
		check.SetNodes(nodes...)
	}
}

func omitDefaultHandles(check views.DeclarativeCheck, c *graph.Check) {
	hasHandle := func(e *graph.Edge) bool { return e.SourceHandle.IsKnown() || e.TargetHandle.IsKnown() }
	if !slices.ContainsFunc(c.Edges.Items, hasHandle) {
		return
	}
	edges := check.Edges().All()
	for i, e := range c.Edges.Items {
		if e.SourceHandle.IsKnown() && e.SourceHandle.Value == c.DefaultSourceHandle(e) {
			edges[i].SetSourceHandle(types.StringNull())
		}
		if e.TargetHandle.Value == graph.DefaultTargetHandle {
			edges[i].SetTargetHandle(types.StringNull())
		}
	}
	check.SetEdges(edges...)
}

// WithEdgeIDs returns a copy of a record in which every edge has an ID, as a request needs.
func WithEdgeIDs(values family.Record) family.Record {
	check := views.DeclarativeCheckOf(maps.Clone(values))
	edges := check.Edges().All()
	if len(edges) == 0 {
		return values
	}
	for i, id := range graph.EdgeIDs(readEdges(check).Items) {
		if edges[i].ID().IsNull() {
			edges[i].SetID(types.StringValue(id))
		}
	}
	return check.SetEdges(edges...).Record()
}

func writeTextInputs(check views.DeclarativeCheck, c *graph.Check) {
	if len(c.Inputs.Items) == 0 {
		return
	}
	inputs := check.Inputs().All()
	for i, input := range inputs {
		if input.IsKnown() {
			input.SetDefault(quotedIfText(input.Default(), c.Inputs.Items[i].Default))
		}
	}
	check.SetInputs(inputs...)

	overrides := map[string]attr.Value{}
	for key, override := range check.ParameterOverrides().All() {
		overrides[key] = quotedIfText(override, c.Overrides.Get(key))
	}
	if len(overrides) > 0 {
		check.SetParameterOverrides(types.MapValueMust(types.StringType, overrides))
	}
}

// quotedIfText quotes an open value that is text in the graph, and would otherwise be sent as a number or a boolean.
func quotedIfText(written family.Text, parsed monitoring.Open) types.String {
	if written.Text() == parsed.Text() {
		return written.Raw()
	}
	return types.StringValue(family.Document(parsed.Text()))
}
