package codec

import (
	"cmp"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/views"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring/graph"
)

// variantOf returns a node's arguments. found is false unless exactly one kind is known.
func variantOf(node views.CheckNode) (config family.View, found bool) {
	members := node.Attribute().Fields
	for i := range members {
		if !members[i].Variant || !family.Known(node.Record()[members[i].Name]) {
			continue
		}
		if found {
			return family.View{}, false
		}
		config = family.Member(node.Object, i)
		found = true
	}
	return config, found
}

func readNode(place monitoring.Place, node views.CheckNode) *graph.Node {
	n := &graph.Node{Place: place}
	n.ID = readText(&n.At, node.ID())
	config, found := variantOf(node)
	if !found {
		return n
	}
	n.Kind = graph.Kind(config.Attribute().Name)
	n.Config = n.At.Member(string(n.Kind))
	n.Templates = templatesIn(config)

	at := &n.Config
	switch n.Kind {
	case graph.HTTPRequest:
		n.Probe = readHTTPRequest(at, node.HTTPRequest())
	case graph.HTTPJourney:
		n.Probe = readJourney(at, node.HTTPJourney())
	case graph.TCPConnect:
		n.Probe = readTCPConnect(at, node.TCPConnect())
	case graph.TLSHandshake:
		n.Probe = readTLSHandshake(at, node.TLSHandshake())
	case graph.DNSLookup:
		n.Probe = readDNSLookup(at, node.DNSLookup())
	case graph.SRQLQuery:
		n.Signal = readQuery(at, node.SRQLQuery())
	case graph.PlatformPosture:
		n.Posture = node.PlatformPosture().Evaluator().Text()
	case graph.VantagePoint:
		n.Agent = readText(at, node.VantagePoint().AgentID())
	case graph.ExtractField:
		n.Extraction = readExtraction(at, node.ExtractField())
	case graph.ThresholdAssert:
		v := node.ThresholdAssert()
		n.Threshold = readThreshold(at, v)
		n.Verdicts = verdictNames(v.PassVerdict(), v.WarnVerdict(), v.CritVerdict(), v.UnknownVerdict())
	case graph.DecisionTable:
		n.Columns = readList(at, node.DecisionTable().Inputs(), readColumn)
		n.Rows = readList(at, node.DecisionTable().Rules(), readRow)
	case graph.AlertOutput:
		names := node.AlertOutput().VerdictMap()
		n.Template = readText(at, node.AlertOutput().SummaryTemplate())
		n.Verdicts = verdictNames(names.Healthy(), names.Degraded(), names.Down(), names.Unknown())
	}
	return n
}

func readQuery(at *monitoring.Path, v views.CheckSRQLQuery) graph.Signal {
	return graph.Signal{Query: readText(at, v.Query()), RowLimit: readInt(at, v.Limit()), ResultMode: v.ResultMode().Value()}
}

func readExtraction(at *monitoring.Path, v views.CheckExtractField) graph.Extraction {
	extraction := graph.Extraction{
		SourceType: readText(at, v.SourceType()),
		OutputKey:  readText(at, v.OutputKey()),
		Cast:       v.Cast().Value(),
		Default:    readOpen(at, v.Default()),
		Group:      readOpen(at, v.Group()),
	}
	// The server looks for a selector in this order.
	for _, key := range []struct {
		selector    family.Text
		impliedType string
	}{
		{v.Expression(), ""},
		{v.Path(), graph.ByJSONPath},
		{v.Header(), graph.ByHeader},
		{v.Pattern(), graph.ByRegex},
		{v.Field(), ""},
	} {
		if !key.selector.IsNull() {
			extraction.Selector = readText(at, key.selector)
			extraction.ImpliedType = key.impliedType
			break
		}
	}
	return extraction
}

func readThreshold(at *monitoring.Path, v views.CheckThresholdAssert) graph.Threshold {
	return graph.Threshold{
		Field:      readText(at, v.Field()),
		FailClosed: readText(at, v.FailClosedField()),
		Warn:       readCondition(at, v.Warn(), monitoring.Degraded),
		Crit:       readCondition(at, v.Crit(), monitoring.Down),
	}
}

func readCondition(parent *monitoring.Path, v views.CheckCondition, status monitoring.Status) graph.Condition {
	place := readPlace(parent, v)
	return graph.Condition{Place: place, Op: readText(&place.At, v.Op()), Operand: readOpen(&place.At, v.Value()), Status: status}
}

func verdictNames(healthy, degraded, down, unknown family.Text) map[monitoring.Status]string {
	return map[monitoring.Status]string{
		monitoring.Healthy:  healthy.Value(),
		monitoring.Degraded: degraded.Value(),
		monitoring.Down:     down.Value(),
		monitoring.Unknown:  unknown.Value(),
	}
}

func readColumn(place monitoring.Place, v views.CheckDecisionInput) graph.Column {
	return graph.Column{
		Key:    readText(&place.At, v.Key()),
		Source: readText(&place.At, v.SourceNodeID()),
		Field:  readText(&place.At, v.Field()),
	}
}

func readRow(place monitoring.Place, v views.CheckDecisionRule) graph.Row {
	status := readText(&place.At, v.Status())
	return graph.Row{
		Match:   readOpenValues(&place.At, v.Match()),
		Status:  monitoring.Value[monitoring.Status]{Place: status.Place, Value: monitoring.Status(status.Value)},
		Verdict: v.Verdict().Value(),
		Summary: cmp.Or(v.Summary().Value(), v.Description().Value(), v.Label().Value()),
	}
}
