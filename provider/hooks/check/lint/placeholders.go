package lint

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/views"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/findings"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/spelling"
)

var (
	placeholderPattern = regexp.MustCompile(`\{\{\s*([\w.:-]+)\s*\}\}|\$\{([^{}]*)\}`)
	urlAuthority       = regexp.MustCompile(`^https?://[^/?#]*`)

	// filledByAgent are the only keys in which the agent substitutes placeholders.
	filledByAgent = []family.Viewer{
		request.URL(), request.Headers(), request.Body(), tcp.Host(), kinds.TLSHandshake().SNI(), lookup.Hostname(), lookup.Nameserver(), output.SummaryTemplate(),
	}
	tcp = kinds.TCPConnect()
)

// placeholder is one {{ref}} or ${ref} in a node.
type placeholder struct {
	at        family.Text
	node      *node
	ref       string
	agentOnly bool // written ${ref}, which the server does not see
}

func (p placeholder) in(keys ...family.Viewer) bool { return p.at.IsWithin(keys...) }

func (c *check) placeholders() {
	for _, n := range c.nodes {
		if n.kind == "" {
			continue
		}
		n.config.Walk(func(each family.View) {
			v := family.AsText(each)
			if v.Raw().IsNull() {
				return
			}
			for _, match := range placeholderPattern.FindAllStringSubmatch(v.Value(), -1) {
				p := placeholder{at: v, node: n, ref: strings.TrimSpace(match[1] + match[2]), agentOnly: match[1] == ""}
				c.placeholder(p)
			}
			if text := v.Value(); n.is(probeKinds...) && v.IsWithin(filledByAgent...) && strings.Contains(text, "{{") && strings.Contains(placeholderPattern.ReplaceAllString(text, " "), "}}") {
				c.report(findings.DamagedText, v, "The agent drops a closing brace", `In text that holds {{, it turns every }} into }, which damages nested JSON. Write "} }" instead.`)
			}
		})
	}
}

func (c *check) placeholder(p placeholder) {
	scope, name, _ := strings.Cut(p.ref, ".")
	byAgent := p.node.is(probeKinds...) || c.evaluator == onAgent
	filled := byAgent && p.in(filledByAgent...)
	switch {
	case p.agentOnly && !filled && scope != "inputs" && scope != "target", p.in(views.NewCheckStep().Assertions()):
		return // ordinary text, or text that nothing reads
	case byAgent && !filled && (p.ref != "target.port" || !p.in(tcp.Port())):
		c.unsubstituted(p)
		if scope != "inputs" {
			return
		}
	case p.agentOnly && !byAgent:
		if c.evaluator == onServer {
			c.report(p.code(), p.at, "The server does not substitute ${...}", fmt.Sprintf("It evaluates this node, and takes the placeholder as literal text. Write {{%s}}.", p.ref))
		}
		return
	}
	switch {
	case scope == "inputs":
		c.inputPlaceholder(p, name)
	case scope == "target":
		c.targetPlaceholder(p, name)
	case p.node.is(journey) && (scope == "vars" || scope == "steps"):
		c.journeyPlaceholder(p, scope, name)
	case p.node.is(output) && (p.ref == "verdict" || p.ref == "status"):
	default:
		c.report(p.code(), p.at, "Text is taken for a placeholder", "Whatever stands in {{...}} or ${...} is looked up, and there is no way to escape it. "+p.consequence()+
			" Name inputs.<key> or target.<field>, or remove the braces.")
	}
	inHost := p.in(tcp.Host()) && !p.node.is(lookup) || p.in(lookup.Nameserver()) || p.in(request.URL()) && strings.Contains(urlAuthority.FindString(p.at.Value()), "${")
	if p.agentOnly && inHost && p.node.is(probeKinds...) {
		c.report(p.code(), p.at, "${...} in a host name", "The server works out which hosts the agent may reach, and substitutes only {{...}}, so the probe fails. Write {{target.host}} or {{inputs.<key>}}.")
	}
}

// code is only a warning in an output, whose status does not hang on its summary.
func (p placeholder) code() findings.Code {
	if p.node.is(output) {
		return findings.BadPlaceholder.AsWarning()
	}
	return findings.BadPlaceholder
}

func (p placeholder) consequence() string {
	switch {
	case p.node.is(probeKinds...):
		return "The probe fails, or its target is left out, on every run."
	case p.node.is(output):
		return "The summary cannot be filled in."
	}
	return "The node is unknown on every run."
}

// unsubstituted reports a placeholder in a key that the agent takes as it is written.
func (c *check) unsubstituted(p placeholder) {
	switch {
	case p.in(threshold.Warn(), threshold.Crit()):
		c.report(findings.DeadCondition, p.at, "Placeholder in a threshold that the agent evaluates", "The agent compares with the literal text, so the limit is never reached and the check "+
			"stays healthy; with != it always fails. Write the value itself, or a Terraform variable.")
	case p.in(request.AgentID()):
		c.report(p.code(), p.at, "Placeholder in agent_id", "It is never substituted, so the probe is given to an agent that does not exist. Write the agent's uid.")
	case p.in(tcp.Port()):
		c.report(findings.BadPlaceholder.AsWarning(), p.at, "Placeholder in port", "The agent does not substitute it and falls back to the target's port, so the probe is down or tests another port. Write a number, or {{target.port}}.")
	default:
		c.report(findings.IgnoredArgument, p.at, "Placeholder is not substituted here", "The agent takes this key as it is written, and ignores a number that it cannot read. Write the value itself, or a Terraform variable.")
	}
}

func (c *check) inputPlaceholder(p placeholder, key string) {
	if keys := c.inputKeys(); keys.lacks(key) {
		c.report(p.code(), p.at, fmt.Sprintf("Placeholder names undeclared input %q", key), p.consequence()+" Declare the input in inputs."+spelling.DidYouMean(key, keys.known))
		return
	}
	overrides := c.ParameterOverrides()
	if input, found := c.input(key); found && input.Default().IsNull() && !overrides.IsUnknown() && maps.Collect(overrides.All())[key].IsNull() {
		c.report(p.code(), p.at, fmt.Sprintf("Input %q has no value", key), p.consequence()+" Give the input a default, or an entry in parameter_overrides.")
	}
}

func (c *check) journeyPlaceholder(p placeholder, scope, name string) {
	var available []string
	for i, step := range p.node.HTTPJourney().Steps().All() {
		if strings.HasPrefix(p.at.At().String(), step.At().String()) {
			break
		}
		id, label := step.ID(), step.Name()
		switch {
		case step.Extract().IsUnknown() || id.IsUnknown() || label.IsUnknown():
			return
		case scope == "vars":
			available = append(available, extractedBy(step)...)
		default:
			available = append(available, cmp.Or(id.Text(), label.Text(), fmt.Sprintf("step_%d", i+1)))
		}
	}
	available = slices.DeleteFunc(available, func(each string) bool { return each == "" })
	if !slices.ContainsFunc(available, func(each string) bool { return name == each || strings.HasPrefix(name, each+".") }) {
		c.report(p.code(), p.at, fmt.Sprintf("No earlier step sets %q", p.ref), "The journey fails at this step on every run. Extract the value in an earlier step."+spelling.DidYouMean(name, available))
	}
}
