package findings

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring/graph"
)

// unseen reports what a check looks for, and the agent never shows it.
func (l *checkLinter) unseen() {
	switch {
	case !l.IsWired:
	case l.Shorthand != nil:
		l.unseenExpectations(l.Shorthand)
	default:
		for _, n := range l.Nodes.Items {
			l.unseenSelector(n)
			l.unseenVariables(n)
			l.unseenOperands(n)
			l.unseenCells(n)
		}
	}
}

func (l *checkLinter) unseenExpectations(s *graph.Shorthand) {
	report := func(at monitoring.Path, why string) {
		if why != "" {
			l.report(NeverHealthy, at, "The agent can never meet this expectation", "The check would always be down. "+why)
		}
	}
	report(s.Body.At, l.WhyNeverSeen(s.Probe, s.ExpectedText()))
	for _, entry := range s.JSONValues.Entries {
		path := graph.Selector{Type: graph.ByJSONPath, Text: strings.TrimSpace(entry.Key)}
		why := cmp.Or(l.WhyNeverFound(s.Probe, path), l.WhyNeverSeen(s.Probe, entry.Value.Value))
		report(entry.Value.At, why)
		if why == "" {
			l.dottedNumbers(entry.Value.At, path)
		}
	}
	for _, entry := range s.Headers.Entries {
		report(entry.Value.At, l.WhyNeverSeen(s.Probe, entry.Value.Value))
	}
	for _, answer := range s.Answers.Items {
		if l.WhyNeverSeen(s.Probe, answer.Value) != "" {
			report(answer.At, "The agent hides the word after Bearer, Basic or Token and a space. Write [REDACTED] in that word's place.")
		}
	}
}

func (l *checkLinter) dottedNumbers(at monitoring.Path, wanted graph.Selector) {
	if wanted.Type == graph.ByJSONPath && len(graph.DottedNumbers(wanted.Text)) > 0 {
		l.report(AmbiguousCondition, at, "Digits in a path are an index", "The agent finds nothing if they are the key of an object. "+
			"For an index into an array, write brackets, as in $.items[0]. For a key, look for the text instead, with expected_body or a regex.")
	}
}

func (l *checkLinter) unseenSelector(n *graph.Node) {
	probe := n.SoleParent()
	if n.Kind != graph.ExtractField || !probe.Is(graph.HTTPRequest) || graph.HasPlaceholder(n.Selector.Value) {
		return
	}
	wanted := l.SelectorOf(n)
	if why := l.WhyNeverFound(probe, wanted); why != "" {
		l.report(DeadCondition, n.Selector.At, "The extraction can never find anything", "The node gives its default, or is unknown. "+why)
	} else if l.Evaluator == graph.OnAgent {
		l.dottedNumbers(n.Selector.At, wanted)
	}
}

func (l *checkLinter) unseenVariables(n *graph.Node) {
	for _, step := range n.Requests.Items {
		variables := step.Variables()
		for _, name := range slices.Sorted(maps.Keys(variables)) {
			wanted := variables[name]
			if why := graph.WhyAgentCannotFollow(wanted.Text); why != "" && wanted.Type == graph.ByJSONPath {
				l.report(DeadCondition, step.Extract.At, fmt.Sprintf("Variable %q is never set", name), "A step that uses it fails. "+why)
			}
		}
	}
}

func (l *checkLinter) unseenOperands(n *graph.Node) {
	for _, condition := range n.Conditions() {
		takes := condition.Operator().Takes
		isWhole := takes == graph.ScalarOperand || takes == graph.ListOperand
		if isWhole || condition.Op.Value == graph.Contains {
			l.unseenValue(condition.Operand, n.SoleParent(), n.ComparedField(), isWhole)
		}
	}
}

func (l *checkLinter) unseenCells(table *graph.Node) {
	for _, column := range table.Columns.Items {
		source := cmp.Or(table.BoundTo(column), l.Node(column.Source.Value))
		for _, row := range table.Rows.Items {
			if !column.Field.IsUnknown() {
				l.unseenValue(row.Match.Get(column.Key.Value), source, cmp.Or(column.Field.Value, "value"), true)
			}
		}
	}
}

// unseenValue judges what a field of a node, which may be nil, is compared with: as a whole, or as a part of it.
func (l *checkLinter) unseenValue(wanted monitoring.Open, source *graph.Node, field string, isWhole bool) {
	probe := source
	isContent := field == "body" || strings.HasPrefix(field, "headers.")
	if source.Is(graph.ExtractField) && source.Default.IsNull() && !selectsAField(source) {
		probe = source.SoleParent()
		isContent = field == "value" || field == source.OutputKey.Value
	}
	isAnswers := source.Is(graph.DNSLookup) && field == "value"
	if !isAnswers && (!isContent || !probe.Is(graph.HTTPRequest)) {
		return
	}
	for _, text := range monitoring.TextsIn(wanted.Value) {
		why := l.WhyNeverSeen(probe, text)
		if isAnswers && isWhole {
			why = cmp.Or(why, graph.WhyNeverAnswered(probe, text))
		}
		if why != "" && !graph.HasPlaceholder(text) {
			l.report(DeadCondition, wanted.At, "The graph never sees this value", why)
			return
		}
	}
}
