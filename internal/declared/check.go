// Package declared puts the objects of a configuration or a server into the terms of package monitoring.
package declared

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/views"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/former/monitoring"
)

// Check converts a check's graph. A value that is not known yet reads as left out, and a node of no known kind is skipped.
func Check(values family.Record) *monitoring.Check {
	check := views.DeclarativeCheckOf(values)
	return Graph(values, check.Nodes().All(), check.Edges().All())
}

// Graph is Check with the given nodes and edges in place of the record's.
func Graph(values family.Record, nodes []views.CheckNode, edges []views.CheckEdge) *monitoring.Check {
	check := views.DeclarativeCheckOf(values)
	binding := check.TargetBinding()
	c := &monitoring.Check{
		Inputs: map[string]monitoring.Value{}, RunMs: 1000 * float64(check.Schedule().TimeoutSeconds().OrDefault().ValueInt64()),
		Mode: cmp.Or(binding.Mode().Value(), monitoring.Singleton), URL: binding.URL().Sent(), Host: binding.Host().Sent(), Port: binding.Port().Sent(),
		TargetIDs: family.Values(binding.TargetIDs()),
	}
	c.Metadata, _ = binding.Metadata().Sent().(map[string]monitoring.Value)
	for _, input := range check.Inputs().All() {
		c.Inputs[input.Key().Value()] = input.Default().Sent()
	}
	for key, override := range check.ParameterOverrides().All() {
		c.Inputs[key] = override.Sent()
	}
	for _, bound := range check.CredentialBindings().All() {
		c.BoundSlots = append(c.BoundSlots, bound.Slot().Value())
	}
	for _, e := range edges {
		c.Edges = append(c.Edges, monitoring.Edge{Source: e.Source().Value(), Target: e.Target().Value(), Handle: e.TargetHandle().Value()})
	}
	for _, item := range nodes {
		if n := node(item); n != nil {
			c.Nodes = append(c.Nodes, n)
		}
	}
	return c
}

// kinds holds the place of each variant among a node's members, at the index of its monitoring.Kind.
var kinds = func(n views.CheckNode) (places []int) {
	for _, name := range family.Names(
		n.HTTPRequest(), n.HTTPJourney(), n.TCPConnect(), n.TLSHandshake(), n.DNSLookup(), n.SRQLQuery(), n.PlatformPosture(), n.VantagePoint(), n.DeviceMetadata(),
		n.ExtractField(), n.ThresholdAssert(), n.DecisionTable(), n.AlertOutput(),
	) {
		places = append(places, slices.IndexFunc(n.Attribute().Fields, func(a family.Attribute) bool { return a.Name == name }))
	}
	return places
}(views.NewCheckNode())

// KindOf returns a node's kind and its arguments. The kind is negative unless exactly one is known.
func KindOf(n views.CheckNode) (kind monitoring.Kind, config family.View) {
	kind = -1
	for i, place := range kinds {
		if family.Known(n.Record()[n.Attribute().Fields[place].Name]) {
			if kind >= 0 {
				return -1, family.View{}
			}
			kind, config = monitoring.Kind(i), family.Member(n.Object, place)
		}
	}
	return kind, config
}

func node(item views.CheckNode) *monitoring.Node {
	kind, config := KindOf(item)
	if kind < 0 {
		return nil
	}
	n := &monitoring.Node{ID: item.ID().Value(), Kind: kind}
	config.Walk(func(v family.View) {
		if strings.Contains(family.AsText(v).Raw().ValueString(), "{{") {
			n.Config = append(n.Config, v.Sent())
		}
	})
	switch n.Kind {
	case monitoring.HTTPRequest:
		n.Probe = probe(item.HTTPRequest())
		n.Requests = []monitoring.Request{request(item.HTTPRequest())}
	case monitoring.HTTPJourney:
		n.Probe = probe(item.HTTPJourney())
		for i, step := range item.HTTPJourney().Steps().All() {
			sent := request(step)
			sent.ID, sent.Sets = cmp.Or(step.ID().Text(), step.Name().Text(), fmt.Sprint("step_", i+1)), Extractions(step)
			sent.Slot = cmp.Or(sent.Slot, item.HTTPJourney().CredentialSlot().Text())
			n.Requests = append(n.Requests, sent)
		}
	case monitoring.TCPConnect:
		tcp := item.TCPConnect()
		n.Probe = probe(tcp)
		n.Host, n.Port = tcp.Host().Value(), tcp.Port().Sent()
	case monitoring.TLSHandshake:
		tls := item.TLSHandshake()
		n.Probe = probe(tls)
		n.Host, n.Name, n.Port, n.MinDays = tls.Host().Value(), tls.SNI().Value(), tls.Port().Sent(), tls.MinDaysRemaining().Sent()
	case monitoring.DNSLookup:
		dns := item.DNSLookup()
		n.Probe = probe(dns)
		n.Host, n.Name, n.RecordType = dns.Nameserver().Value(), cmp.Or(dns.Hostname().Value(), dns.Host().Value()), strings.ToUpper(dns.RecordType().Value())
	case monitoring.ExtractField:
		n.Extraction = extraction(item.ExtractField())
	case monitoring.ThresholdAssert:
		t := item.ThresholdAssert()
		n.Threshold = monitoring.Threshold{Field: t.Field().Text(), FailClosed: t.FailClosedField().Text(), Warn: condition(t.Warn()), Crit: condition(t.Crit())}
		n.Verdicts = verdicts(t.PassVerdict(), t.WarnVerdict(), t.CritVerdict(), t.UnknownVerdict())
	case monitoring.DecisionTable:
		n.Columns, n.Rules = table(item.DecisionTable())
	case monitoring.AlertOutput:
		names := item.AlertOutput().VerdictMap()
		n.Template, n.Verdicts = item.AlertOutput().SummaryTemplate().Value(), verdicts(names.Healthy(), names.Degraded(), names.Down(), names.Unknown())
	default:
		n.Query = monitoring.Query{
			Limit: item.SRQLQuery().Limit().Value(), ResultMode: item.SRQLQuery().ResultMode().Value(), Evaluator: item.PlatformPosture().Evaluator().Value(),
		}
	}
	return n
}

// Probe has the keys that every kind of probe has.
type Probe interface {
	family.Viewer
	AgentID() family.Text
	TimeoutMs() family.Text
}

func probe(p Probe) monitoring.Probe {
	return monitoring.Probe{Agent: p.AgentID().Value(), TimeoutMs: p.TimeoutMs().Sent()}
}

// Sender has the keys that a journey's step shares with a request.
type Sender interface {
	family.Viewer
	URL() family.Text
	Body() family.Text
	Headers() family.Map[family.Text]
	ExpectedStatuses() family.List[family.Int]
	CredentialSlot() family.Text
}

func request(s Sender) monitoring.Request {
	sent := monitoring.Request{URL: s.URL().Value(), Slot: s.CredentialSlot().Text(), Texts: []string{s.Body().Value()}, Expected: family.Values(s.ExpectedStatuses())}
	for _, value := range s.Headers().All() {
		sent.Texts = append(sent.Texts, value.Value())
	}
	return sent
}

// Extractions returns what a step extracts, by variable. An entry that names none is under "".
func Extractions(step views.CheckStep) map[string]monitoring.Extraction {
	found := map[string]monitoring.Extraction{}
	add := func(name string, entry monitoring.Value) {
		members, _ := entry.(map[string]monitoring.Value)
		first := func(keys ...string) (value string) {
			for _, key := range keys {
				given, _ := members[key].(string)
				value = cmp.Or(value, given)
			}
			return value
		}
		path, _ := entry.(string)
		wanted := monitoring.Extraction{Selector: "status_code"}
		for kind, selector := range map[string]string{"jsonpath": cmp.Or(path, first("path", "json_path")), "header": first("header"), "regex": first("pattern", "regex")} {
			if from := strings.ReplaceAll(first("from"), "_", ""); selector != "" && cmp.Or(from, kind) == kind {
				wanted = monitoring.Extraction{Selector: selector, SourceType: kind}
			}
		}
		found[cmp.Or(first("name", "var", "as"), name)] = wanted
	}
	switch entries := step.Extract().Sent().(type) {
	case []monitoring.Value:
		for _, entry := range entries {
			add("", entry)
		}
	case map[string]monitoring.Value:
		for name, entry := range entries {
			add(name, entry)
		}
	}
	return found
}

// Selectors are the keys that can tell an extraction what to read, in the order in which the server looks.
func Selectors(x views.CheckExtractField) []family.Text {
	return []family.Text{x.Expression(), x.Path(), x.Header(), x.Pattern(), x.Field()}
}

func extraction(x views.CheckExtractField) monitoring.Extraction {
	selectors := Selectors(x)
	i := max(slices.IndexFunc(selectors, family.Text.IsKnown), 0)
	return monitoring.Extraction{
		Selector: selectors[i].Value(), SourceType: x.SourceType().Value(), ImpliedType: []string{"", "jsonpath", "header", "regex", ""}[i],
		OutputKey: x.OutputKey().Value(), Cast: x.Cast().Value(), Default: x.Default().Sent(), Group: x.Group().Sent(),
	}
}

func condition(limit views.CheckCondition) *monitoring.Condition {
	if limit.IsNull() {
		return nil
	}
	return &monitoring.Condition{Op: limit.Op().Value(), Value: limit.Value().Sent()}
}

func verdicts(healthy, degraded, down, unknown family.Text) map[monitoring.Status]string {
	return map[monitoring.Status]string{
		monitoring.Healthy: healthy.Value(), monitoring.Degraded: degraded.Value(), monitoring.Down: down.Value(), monitoring.Unknown: unknown.Value(),
	}
}

func table(t views.CheckDecisionTable) (columns []monitoring.Column, rules []monitoring.TableRule) {
	for _, input := range t.Inputs().All() {
		columns = append(columns, monitoring.Column{Key: input.Key().Value(), Source: input.SourceNodeID().Value(), Field: input.Field().Value()})
	}
	for _, rule := range t.Rules().All() {
		match := map[string]monitoring.Value{}
		for key, wanted := range rule.Match().All() {
			match[key] = wanted.Sent()
		}
		rules = append(rules, monitoring.TableRule{
			Match: match, Status: monitoring.Status(rule.Status().Value()), Verdict: rule.Verdict().Value(),
			Summary: cmp.Or(rule.Summary().Value(), rule.Description().Value(), rule.Label().Value()),
		})
	}
	return columns, rules
}

// Change is a healthy check's first target getting a status.
func Change(check views.DeclarativeCheck, to monitoring.Status) monitoring.StatusChange {
	binding := check.TargetBinding()
	target := map[string]string{monitoring.Devices: "device:any", monitoring.ServiceTargets: "service:" + append(family.Values(binding.TargetIDs()), "any")[0]}
	return monitoring.StatusChange{
		CheckID: check.ID().Value(), Slug: check.Slug().Value(), Name: check.Name().Value(), TargetKey: cmp.Or(target[binding.Mode().Value()], monitoring.Singleton),
		From: monitoring.Healthy, FromVerdict: string(monitoring.Healthy), To: to, Verdict: string(to),
	}
}
