package findings

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring/graph"
)

var urlAuthority = regexp.MustCompile(`^https?://[^/?#]*`)

// placeholderUse is one placeholder, with the text and the node that it stands in.
type placeholderUse struct {
	graph.Placeholder
	template monitoring.Text
	node     *graph.Node
}

func (p placeholderUse) isIn(paths ...monitoring.Path) bool { return p.template.At.IsWithin(paths...) }

// code is only a warning in an output, whose status does not hang on its summary.
func (p placeholderUse) code() Code {
	if p.node.Kind == graph.AlertOutput {
		return BadPlaceholder.AsWarning()
	}
	return BadPlaceholder
}

func (p placeholderUse) consequence() string {
	switch {
	case p.node.IsProbe():
		return "The probe fails, or its target is left out, on every run."
	case p.node.Kind == graph.AlertOutput:
		return "The summary cannot be filled in."
	}
	return "The node is unknown on every run."
}

func (p placeholderUse) isInAssertions() bool {
	return slices.ContainsFunc(p.node.Requests.Items, func(step graph.Request) bool { return p.isIn(step.Assertions.At) })
}

// isInHost reports a placeholder in a text whose host is written with ${...}.
func (p placeholderUse) isInHost() bool {
	isInURL := slices.ContainsFunc(p.node.Requests.Items, func(request graph.Request) bool { return p.isIn(request.URL.At) })
	return p.isIn(p.node.Host.At) || isInURL && strings.Contains(urlAuthority.FindString(p.template.Value), "${")
}

func (l *checkLinter) placeholders() {
	for _, n := range l.Nodes.Items {
		for _, template := range n.Templates {
			for _, p := range graph.Placeholders(template.Value) {
				l.placeholder(placeholderUse{Placeholder: p, template: template, node: n})
			}
			if n.IsProbe() && template.At.IsWithin(n.FilledByAgent()...) && losesABrace(template.Value) {
				l.report(DamagedText, template.At, "The agent drops a closing brace",
					`In text that holds {{, it turns every }} into }, which damages nested JSON. Write "} }" instead.`)
			}
		}
	}
}

func losesABrace(template string) bool {
	return strings.Contains(template, "{{") && strings.Contains(graph.WithoutPlaceholders(template, " "), "}}")
}

// placeholder checks that whoever evaluates the node fills the placeholder in, and then that it has a value.
func (l *checkLinter) placeholder(p placeholderUse) {
	scope, _ := p.Split()
	byAgent := p.node.IsProbe() || l.Evaluator == graph.OnAgent
	isFilled := byAgent && p.isIn(p.node.FilledByAgent()...)
	isOrdinaryText := p.AgentOnly && !isFilled && scope != graph.InputScope && scope != graph.TargetScope
	// The agent falls back to the target's port, which is what this one asks for.
	isTargetsPort := p.Ref == "target.port" && p.isIn(p.node.Port.At)
	switch {
	case isOrdinaryText || p.isInAssertions():
		return
	case byAgent && !isFilled && !isTargetsPort:
		l.unsubstituted(p)
		if scope != graph.InputScope {
			return
		}
	case p.AgentOnly && !byAgent:
		if l.Evaluator == graph.OnServer {
			l.report(p.code(), p.template.At, "The server does not substitute ${...}",
				fmt.Sprintf("It evaluates this node, and takes the placeholder as literal text. Write {{%s}}.", p.Ref))
		}
		return
	}
	l.placeholderValue(p)
	if p.AgentOnly && p.isInHost() {
		l.report(p.code(), p.template.At, "${...} in a host name", "The server works out which hosts the agent may reach, "+
			"and substitutes only {{...}}, so the probe fails. Write {{target.host}} or {{inputs.<key>}}.")
	}
}

// unsubstituted reports a placeholder in a key that the agent takes as it is written.
func (l *checkLinter) unsubstituted(p placeholderUse) {
	at := p.template.At
	switch {
	case p.isIn(p.node.Warn.At, p.node.Crit.At):
		l.report(DeadCondition, at, "Placeholder in a threshold that the agent evaluates", "The agent compares with the literal text, "+
			"so the limit is never reached and the check stays healthy; with != it always fails. Write the value itself, or a Terraform variable.")
	case p.isIn(p.node.Agent.At):
		l.report(p.code(), at, "Placeholder in agent_id",
			"It is never substituted, so the probe is given to an agent that does not exist. Write the agent's uid.")
	case p.isIn(p.node.Port.At):
		l.report(BadPlaceholder.AsWarning(), at, "Placeholder in port", "The agent does not substitute it and falls back to the target's port, "+
			"so the probe is down or tests another port. Write a number, or {{target.port}}.")
	default:
		l.report(IgnoredArgument, at, "Placeholder is not substituted here", "The agent takes this key as it is written, "+
			"and ignores a number that it cannot read. Write the value itself, or a Terraform variable.")
	}
}
