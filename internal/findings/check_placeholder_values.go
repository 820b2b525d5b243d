package findings

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring/graph"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/spelling"
)

// placeholderValue reports a placeholder that names nothing.
func (l *checkLinter) placeholderValue(p placeholderUse) {
	scope, name := p.Split()
	switch {
	case scope == graph.InputScope:
		l.inputPlaceholder(p, name)
	case scope == graph.TargetScope:
		l.targetPlaceholder(p, graph.TargetFieldName(name))
	case p.node.Kind == graph.HTTPJourney && (scope == graph.VarScope || scope == graph.StepScope):
		l.journeyPlaceholder(p, scope, name)
	case p.node.Kind == graph.AlertOutput && (p.Ref == "verdict" || p.Ref == "status"):
	default:
		l.report(p.code(), p.template.At, "Text is taken for a placeholder",
			"Whatever stands in {{...}} or ${...} is looked up, and there is no way to escape it. "+p.consequence()+
				" Name inputs.<key> or target.<field>, or remove the braces.")
	}
}

func (l *checkLinter) inputPlaceholder(p placeholderUse, key string) {
	if keys := l.inputKeys(); keys.lacks(key) {
		l.report(p.code(), p.template.At, fmt.Sprintf("Placeholder names undeclared input %q", key),
			p.consequence()+" Declare the input in inputs."+keys.didYouMean(key))
		return
	}
	_, isDeclared := l.Input(key)
	if isDeclared && l.InputValue(key).IsNull() && !l.Overrides.IsUnknown() {
		l.report(p.code(), p.template.At, fmt.Sprintf("Input %q has no value", key),
			p.consequence()+" Give the input a default, or an entry in parameter_overrides.")
	}
}

func (l *checkLinter) targetPlaceholder(p placeholderUse, field string) {
	available := l.targetFieldsFor(p)
	switch {
	case available == nil:
	case !slices.Contains(available, field):
		remedy := fmt.Sprintf(" Here the mode %s has: %s.", l.Target.Mode, strings.Join(available, ", "))
		if p.node.IsProbe() && slices.Contains(l.Target.Fields().Agent, field) {
			remedy += fmt.Sprintf(" Outside a host name, write $${target.%s}, which only the agent substitutes.", field)
		} else if l.Target.Mode != graph.Devices && slices.Contains(graph.TargetFieldsOf(graph.Devices).Probe, field) {
			remedy += " To probe devices, use for_each over the rows of a serviceradar_query."
		}
		l.report(p.code(), p.template.At, fmt.Sprintf("Targets have no field %q", field), p.consequence()+remedy)
	case l.Target.Lacks(field):
		l.report(p.code(), p.template.At, "target_binding sets no "+field,
			fmt.Sprintf("%s Set target_binding.%s, or write the value itself.", p.consequence(), field))
	}
}

// targetFieldsFor lists the fields that a placeholder may name; nil where that cannot be said.
func (l *checkLinter) targetFieldsFor(p placeholderUse) []string {
	fields := l.Target.Fields()
	byAgent := p.node.IsProbe() || l.Evaluator == graph.OnAgent
	switch {
	case p.node.IsProbe() && !p.AgentOnly:
		return fields.Probe
	case byAgent && !l.Target.Metadata.IsUnknown():
		return fields.Agent
	case !byAgent && l.Evaluator == graph.OnServer:
		return fields.Server
	}
	return nil
}

func (l *checkLinter) journeyPlaceholder(p placeholderUse, scope, name string) {
	var available []string
	for _, step := range p.node.Requests.Items {
		if p.isIn(step.At) {
			break
		}
		switch {
		case step.Extract.IsUnknown() || step.ID.IsUnknown():
			return
		case scope == graph.VarScope:
			available = append(available, slices.Sorted(maps.Keys(step.Variables()))...)
		default:
			available = append(available, step.ID.Value)
		}
	}
	available = slices.DeleteFunc(available, func(set string) bool { return set == "" })
	isMeant := func(set string) bool { return name == set || strings.HasPrefix(name, set+".") }
	if !slices.ContainsFunc(available, isMeant) {
		l.report(p.code(), p.template.At, fmt.Sprintf("No earlier step sets %q", p.Ref),
			"The journey fails at this step on every run. Extract the value in an earlier step."+spelling.DidYouMean(name, available))
	}
}
