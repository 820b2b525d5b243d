package codec

import (
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/views"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring/graph"
)

// writeShorthandGraph sets the nodes, the edges and the credential that a shorthand stands for.
func writeShorthandGraph(check views.DeclarativeCheck, c *graph.Check) {
	writeShorthandCredential(check, c)
	if shorthand, _ := ShorthandIn(check); !shorthand.IsFullyKnown() {
		setUnknown(check, check.Nodes(), check.Edges())
		return
	}
	nodes := make([]views.CheckNode, len(c.Nodes.Items))
	for i, n := range c.Nodes.Items {
		nodes[i] = writeNode(n)
	}
	edges := make([]views.CheckEdge, len(c.Edges.Items))
	for i, e := range c.Edges.Items {
		edges[i] = views.NewCheckEdge().SetSource(writeText(e.Source)).SetTarget(writeText(e.Target))
	}
	check.SetNodes(nodes...).SetEdges(edges...)
}

func writeShorthandCredential(check views.DeclarativeCheck, c *graph.Check) {
	switch secret := c.Shorthand.SecretID; {
	case secret.IsUnknown():
		setUnknown(check, check.CredentialSlots(), check.CredentialBindings())
	case secret.IsKnown():
		slot := types.StringValue(graph.ShorthandSlot)
		check.SetCredentialSlots(views.NewCheckSlot().SetSlot(slot).SetKind(check.HTTP().CredentialKind().Canonical()))
		check.SetCredentialBindings(views.NewCheckBinding().SetSlot(slot).SetCredentialSecretID(writeText(secret)))
	default:
		for _, argument := range []family.Viewer{check.CredentialSlots(), check.CredentialBindings()} {
			if argument.IsNull() {
				check.Record()[argument.Attribute().Name] = argument.Attribute().Default
			}
		}
	}
}

func setUnknown(check views.DeclarativeCheck, arguments ...family.Viewer) {
	for _, argument := range arguments {
		check.Record()[argument.Attribute().Name] = argument.Attribute().Unknown()
	}
}

// writeNode writes the kinds and the keys that a shorthand's graph has.
func writeNode(n *graph.Node) views.CheckNode {
	node := views.NewCheckNode().SetID(writeText(n.ID))
	switch n.Kind {
	case graph.HTTPRequest:
		return node.SetHTTPRequest(writeHTTPRequest(n))
	case graph.TCPConnect:
		return node.SetTCPConnect(writeTCPConnect(n))
	case graph.TLSHandshake:
		return node.SetTLSHandshake(writeTLSHandshake(n))
	case graph.DNSLookup:
		return node.SetDNSLookup(writeDNSLookup(n))
	case graph.SRQLQuery:
		return node.SetSRQLQuery(views.NewCheckSRQLQuery().SetQuery(writeText(n.Query)).SetResultMode(types.StringValue(n.ResultMode)))
	case graph.ExtractField:
		return node.SetExtractField(views.NewCheckExtractField().SetSourceType(writeText(n.SourceType)).SetExpression(writeText(n.Selector)))
	case graph.ThresholdAssert:
		return node.SetThresholdAssert(writeThreshold(n.Threshold))
	case graph.DecisionTable:
		return node.SetDecisionTable(writeTable(n.Table))
	case graph.AlertOutput:
		return node.SetAlertOutput(views.NewCheckAlertOutput().SetSummaryTemplate(writeText(n.Template)))
	}
	panic("a shorthand built a node that cannot be written: " + string(n.Kind))
}

func writeHTTPRequest(n *graph.Node) views.CheckHTTPRequest {
	v := views.NewCheckHTTPRequest()
	request := n.Requests.Items[0]
	return v.
		SetURL(writeText(request.URL)).
		SetMethod(writeText(request.Method)).
		SetHeaders(writeMap(request.Headers, writeText)).
		SetBody(writeText(request.Body)).
		SetExpectedStatuses(writeStatuses(v.ExpectedStatuses(), request)).
		SetCredentialSlot(writeText(request.Slot)).
		SetFollowRedirects(writeBool(n.FollowRedirects)).
		SetAgentID(writeText(n.Agent)).
		SetTimeoutMs(writeNumber(n.TimeoutMs))
}

func writeTCPConnect(n *graph.Node) views.CheckTCPConnect {
	return views.NewCheckTCPConnect().
		SetHost(writeText(n.Host)).
		SetPort(writeNumber(n.Port)).
		SetAgentID(writeText(n.Agent)).
		SetTimeoutMs(writeNumber(n.TimeoutMs))
}

func writeTLSHandshake(n *graph.Node) views.CheckTLSHandshake {
	return views.NewCheckTLSHandshake().
		SetHost(writeText(n.Host)).
		SetPort(writeNumber(n.Port)).
		SetSNI(writeText(n.Name)).
		SetAgentID(writeText(n.Agent)).
		SetTimeoutMs(writeNumber(n.TimeoutMs))
}

func writeDNSLookup(n *graph.Node) views.CheckDNSLookup {
	return views.NewCheckDNSLookup().
		SetHostname(writeText(n.Name)).
		SetNameserver(writeText(n.Host)).
		SetRecordType(writeText(n.RecordType)).
		SetAgentID(writeText(n.Agent)).
		SetTimeoutMs(writeNumber(n.TimeoutMs))
}

func writeThreshold(t graph.Threshold) views.CheckThresholdAssert {
	v := views.NewCheckThresholdAssert().SetField(writeText(t.Field)).SetFailClosedField(writeText(t.FailClosed))
	if t.Warn.IsKnown() {
		v.SetWarn(writeCondition(t.Warn))
	}
	if t.Crit.IsKnown() {
		v.SetCrit(writeCondition(t.Crit))
	}
	return v
}

func writeCondition(condition graph.Condition) views.CheckCondition {
	return views.NewCheckCondition().SetOp(writeText(condition.Op)).SetValue(writeNumber(condition.Operand))
}

func writeTable(t graph.Table) views.CheckDecisionTable {
	inputs := make([]views.CheckDecisionInput, len(t.Columns.Items))
	for i, column := range t.Columns.Items {
		inputs[i] = views.NewCheckDecisionInput().
			SetKey(writeText(column.Key)).
			SetSourceNodeID(writeText(column.Source)).
			SetField(writeText(column.Field))
	}
	rules := make([]views.CheckDecisionRule, len(t.Rows.Items))
	for i, row := range t.Rows.Items {
		rules[i] = views.NewCheckDecisionRule().
			SetMatch(writeMap(row.Match, writeCell)).
			SetSummary(types.StringValue(row.Summary)).
			SetStatus(types.StringValue(string(row.Status.Value))).
			SetVerdict(types.StringValue(row.Verdict))
	}
	return views.NewCheckDecisionTable().SetInputs(inputs...).SetRules(rules...)
}

var cellLimits = views.NewCheckDecisionRule().Match().Attribute().Element.Limits

func writeCell(cell monitoring.Open) types.String {
	if text, isText := cell.Value.(string); isText {
		return types.StringValue(cellLimits.OpenText(text))
	}
	return types.StringValue(family.Document(cell.Value))
}
