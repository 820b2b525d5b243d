package hooks

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/records"
)

// The graphs below are those that give the right verdict on both of ServiceRadar's evaluators. The obvious one, a
// threshold on latency alone, calls a fast HTTP 500 healthy.

const (
	defaultWarnDays = 30
	defaultCritDays = 7
	shorthandSlot   = "credential"
)

var (
	nodeFields = check.Nodes
	literal    = types.StringValue
)

// graph is nodes in order, and edges as pairs of their IDs.
type graph struct {
	nodes []family.Record
	edges [][2]string
}

func (g graph) values() family.Record {
	values, e := family.Record{}, check.Edges
	nodeFields.Set(values, listOf(nodeFields.Attribute(), g.nodes...))
	handles := outputHandles(values)
	edges := make([]family.Record, len(g.edges))
	for i, ends := range g.edges {
		edges[i] = family.Record{
			e.Id.Name(): literal(ends[0] + "-" + ends[1]), e.Source.Name(): literal(ends[0]), e.Target.Name(): literal(ends[1]),
			e.SourceHandle.Name(): literal(handles[ends[0]]), e.TargetHandle.Name(): literal("in"),
		}
	}
	e.Set(values, listOf(e.Attribute(), edges...))
	return values
}

func node(id string, kind family.Handle[types.Object], config family.Record) family.Record {
	return family.Record{nodeFields.Id.Name(): literal(id), kind.Name(): kind.Attribute().Object(config)}
}

// probeNode takes the arguments that have the name of a key of the probe.
func probeNode(kind family.Handle[types.Object], arguments family.Record) family.Record {
	config := maps.Clone(arguments)
	for name, value := range config {
		if number, ok := value.(types.Int64); ok {
			config[name] = numberText(number)
		}
	}
	return node("probe", kind, config)
}

// numberText is a number as an open value holds it.
func numberText(number types.Int64) types.String {
	if number.IsNull() {
		return types.StringNull()
	}
	return literal(strconv.FormatInt(number.ValueInt64(), 10))
}

// limitNode is degraded or down when a field of the probe passes a bound, and down when the probe itself failed.
func limitNode(field, op string, warn, crit types.Int64) family.Record {
	t := nodeFields.ThresholdAssert
	config := family.Record{t.Field.Name(): literal(field), t.FailClosedField.Name(): literal("probe_failed")}
	for a, bound := range map[*family.Attribute]types.Int64{t.Warn.Attribute(): warn, t.Crit.Attribute(): crit} {
		if !bound.IsNull() {
			config[a.Name] = a.Object(family.Record{t.Warn.Op.Name(): literal(op), t.Warn.Value.Name(): numberText(bound)})
		}
	}
	return node("limit", t.Handle, config)
}

// verdict is a rule of a decision table: the statuses that the probe and the limit must have, and what that means.
type verdict struct {
	probe, limit, status string
	summary              types.String
}

func decideNode(columns []string, verdicts ...verdict) family.Record {
	d := nodeFields.DecisionTable
	var inputs, rules []family.Record
	for _, column := range columns {
		inputs = append(inputs, family.Record{d.Inputs.Key.Name(): literal(column), d.Inputs.SourceNodeId.Name(): literal(column), d.Inputs.Field.Name(): literal("status")})
	}
	for _, v := range verdicts {
		match := map[string]attr.Value{"probe": literal(v.probe), "limit": literal(v.limit)}
		maps.DeleteFunc(match, func(_ string, status attr.Value) bool { return status.Equal(literal("")) })
		rules = append(rules, family.Record{
			d.Rules.Match.Name(): types.MapValueMust(types.StringType, match), d.Rules.Summary.Name(): v.summary,
			d.Rules.Status.Name(): literal(v.status), d.Rules.Verdict.Name(): literal(v.status),
		})
	}
	return node("decide", d.Handle, family.Record{d.Inputs.Name(): listOf(d.Inputs.Attribute(), inputs...), d.Rules.Name(): listOf(d.Rules.Attribute(), rules...)})
}

func outputNode(template types.String) family.Record {
	return node("out", nodeFields.AlertOutput.Handle, family.Record{nodeFields.AlertOutput.SummaryTemplate.Name(): template})
}

// about returns a function that words a summary of what is probed. An agent fills in no placeholder in a rule's summary.
func about(subject attr.Value) func(format string, args ...any) types.String {
	name := strings.TrimSpace(family.Record{"": subject}.Text(""))
	if strings.Contains(name, "{") {
		name = "The target"
	}
	return func(format string, args ...any) types.String {
		if family.Unknown(subject) {
			return types.StringUnknown()
		}
		return literal(name + " " + fmt.Sprintf(format, args...))
	}
}

// passThrough gives the check the probe's own status.
func passThrough(probe family.Record, healthy, down, unknown types.String) graph {
	decide := decideNode([]string{"probe"}, verdict{"healthy", "", "healthy", healthy}, verdict{"down", "", "down", down}, verdict{"", "", "unknown", unknown})
	return graph{[]family.Record{probe, decide, outputNode(types.StringNull())}, [][2]string{{"probe", "decide"}, {"decide", "out"}}}
}

func limited(probe, limit family.Record, template types.String) graph {
	return graph{[]family.Record{probe, limit, outputNode(template)}, [][2]string{{"probe", "limit"}, {"limit", "out"}}}
}

const notProbed = "has not been probed. Check that the agent is connected and runs the check runner."

func httpGraph(arguments family.Record) graph {
	request, say := nodeFields.HttpRequest, about(arguments["url"])
	arguments = maps.Clone(arguments)
	if family.Unknown(arguments[secretArgument]) {
		request.CredentialSlot.Set(arguments, types.StringUnknown())
	} else if hasCredential(arguments) {
		request.CredentialSlot.Set(arguments, literal(shorthandSlot))
	}
	// An expected redirect is seen only if it is not followed.
	if expected := request.ExpectedStatuses.In(arguments); request.FollowRedirects.In(arguments).IsNull() {
		if !family.FullyKnown(expected) {
			request.FollowRedirects.Set(arguments, types.BoolUnknown())
		} else if slices.ContainsFunc([]int64{301, 302, 303, 307, 308}, func(status int64) bool {
			return slices.ContainsFunc(expected.Elements(), types.Int64Value(status).Equal)
		}) {
			request.FollowRedirects.Set(arguments, types.BoolValue(false))
		}
	}
	probe := probeNode(request.Handle, arguments)
	healthy, down := say("answers as expected."), say("gave an unexpected status, or no answer at all.")
	warn, crit := family.Get[types.Int64](arguments, "warn_latency_ms"), family.Get[types.Int64](arguments, "crit_latency_ms")
	if warn.IsNull() && crit.IsNull() {
		return passThrough(probe, healthy, down, say(notProbed))
	}
	slow := func(bound types.Int64) types.String {
		if bound.IsNull() {
			return say("is too slow.")
		}
		return say("answers, but takes more than %d ms.", bound.ValueInt64())
	}
	decide := decideNode([]string{"probe", "limit"},
		verdict{"down", "", "down", down}, verdict{"", "down", "down", slow(crit)}, verdict{"", "degraded", "degraded", slow(warn)},
		verdict{"healthy", "healthy", "healthy", healthy}, verdict{"", "", "unknown", say(notProbed)})
	return graph{
		[]family.Record{probe, limitNode("latency_ms", ">", warn, crit), decide, outputNode(types.StringNull())},
		[][2]string{{"probe", "limit"}, {"probe", "decide"}, {"limit", "decide"}, {"decide", "out"}},
	}
}

func tlsGraph(arguments family.Record) graph {
	days := func(name string, fallback int64) int64 {
		if family.Null(arguments[name]) {
			return fallback
		}
		return arguments.Int(name)
	}
	warn, crit := days("warn_days", defaultWarnDays), days("crit_days", defaultCritDays)
	return limited(probeNode(nodeFields.TlsHandshake.Handle, arguments), limitNode("leaf_days_remaining", "<", types.Int64Value(warn), types.Int64Value(crit)),
		about(arguments["host"])("has a certificate that is {{status}}. Degraded means under %d days left; down means under %d, a wrong name, or no handshake.", warn, crit))
}

func tcpGraph(arguments family.Record) graph {
	warn, meaning := family.Get[types.Int64](arguments, "warn_latency_ms"), "Down means that no connection could be made."
	if !warn.IsNull() {
		meaning += fmt.Sprintf(" Degraded means that it took more than %d ms.", warn.ValueInt64())
	}
	return limited(probeNode(nodeFields.TcpConnect.Handle, arguments), limitNode("latency_ms", ">", warn, types.Int64Null()),
		about(arguments["host"])("is {{status}} on port %d. %s", arguments.Int("port"), meaning))
}

func dnsGraph(arguments family.Record) graph {
	say, recordType := about(arguments["hostname"]), nodeFields.DnsLookup.RecordType
	if text := recordType.In(arguments); family.Known(text) {
		arguments = records.Merged(arguments, family.Record{recordType.Name(): literal(strings.ToUpper(text.ValueString()))})
	}
	return passThrough(probeNode(nodeFields.DnsLookup.Handle, arguments),
		say("resolves."), say("does not resolve: the nameserver gave an error, an empty answer, or no answer at all."), say(notProbed))
}

// credentialOf is the slot and the binding behind a shorthand's secret.
func credentialOf(arguments family.Record) family.Record {
	slots, bindings := check.CredentialSlots, check.CredentialBindings
	kind := family.Get[types.String](arguments, kindArgument)
	if family.Known(kind) {
		kind = literal(strings.ToLower(kind.ValueString()))
	}
	binding := bindings.Attribute().Element.Object(family.Record{bindings.Slot.Name(): literal(shorthandSlot), bindings.CredentialSecretId.Name(): arguments[secretArgument]})
	return family.Record{
		slots.Name():    listOf(slots.Attribute(), family.Record{slots.Slot.Name(): literal(shorthandSlot), slots.Kind.Name(): kind}),
		bindings.Name(): types.SetValueMust(bindings.Attribute().Element.Type, []attr.Value{binding}),
	}
}
