package checklint

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/path"
)

var (
	placeholderPattern = regexp.MustCompile(`\{\{\s*([\w.:-]+)\s*\}\}|\$\{([^{}]*)\}`)
	urlAuthority       = regexp.MustCompile(`^https?://[^/?#]*`)

	// filledByAgent are the only keys in which the agent substitutes placeholders.
	filledByAgent = []handle{
		request.Url, request.Headers, request.Body, kinds.TcpConnect.Host, kinds.TlsHandshake.Sni,
		kinds.DnsLookup.Hostname, kinds.DnsLookup.Nameserver, kinds.AlertOutput.SummaryTemplate,
	}
)

// placeholder is one {{ref}} or ${ref} in a node.
type placeholder struct {
	at        value
	node      *node
	ref       string
	agentOnly bool // written ${ref}, which the server does not see
}

func (p placeholder) in(keys ...handle) bool { return holds(p.at, keys...) }

// holds reports whether a value is, or lies inside, one of the keys.
func holds(v value, keys ...handle) bool {
	return slices.ContainsFunc(keys, func(key handle) bool {
		return slices.Contains(v.path.Steps(), path.PathStep(path.PathStepAttributeName(key.Name())))
	})
}

func (c *check) placeholders() {
	for _, n := range c.nodes {
		if n.kind == "" {
			continue
		}
		n.config.eachString(func(v value) {
			for _, match := range placeholderPattern.FindAllStringSubmatch(v.written(), -1) {
				p := placeholder{at: v, node: n, ref: strings.TrimSpace(match[1] + match[2]), agentOnly: match[1] == ""}
				c.placeholder(p)
			}
			if text := v.written(); n.is(probeKinds...) && holds(v, filledByAgent...) && strings.Contains(text, "{{") && strings.Contains(placeholderPattern.ReplaceAllString(text, " "), "}}") {
				c.warn(v, "The agent drops a closing brace", `In text that holds {{, it turns every }} into }, which damages nested JSON. Write "} }" instead.`)
			}
		})
	}
}

func (c *check) placeholder(p placeholder) {
	scope, name, _ := strings.Cut(p.ref, ".")
	byAgent := p.node.is(probeKinds...) || c.evaluator == onAgent
	filled := byAgent && p.in(filledByAgent...)
	switch {
	case p.agentOnly && !filled && scope != "inputs" && scope != "target", p.in(journey.Steps.Assertions):
		return // ordinary text, or text that nothing reads
	case byAgent && !filled && (p.ref != "target.port" || !p.in(kinds.TcpConnect.Port)):
		c.unsubstituted(p)
		if scope != "inputs" {
			return
		}
	case p.agentOnly && !byAgent:
		if c.evaluator == onServer {
			c.warn(p.at, "The server does not substitute ${...}", fmt.Sprintf("It evaluates this node, and takes the placeholder as literal text. Write {{%s}}.", p.ref))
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
	case p.node.is(kinds.AlertOutput) && (p.ref == "verdict" || p.ref == "status"):
	default:
		c.warn(p.at, "Text is taken for a placeholder", "Whatever stands in {{...}} or ${...} is looked up, and there is no way to escape it. "+p.consequence()+
			" Name inputs.<key> or target.<field>, or remove the braces.")
	}
	inHost := p.in(kinds.TcpConnect.Host) && !p.node.is(kinds.DnsLookup) || p.in(kinds.DnsLookup.Nameserver) || p.in(request.Url) && strings.Contains(urlAuthority.FindString(p.at.written()), "${")
	if p.agentOnly && inHost && p.node.is(probeKinds...) {
		c.warn(p.at, "${...} in a host name", "The server works out which hosts the agent may reach, and substitutes only {{...}}, so the probe fails. Write {{target.host}}, {{target.ip}} or {{inputs.<key>}}.")
	}
}

func (p placeholder) consequence() string {
	switch {
	case p.node.is(probeKinds...):
		return "The probe fails, or its target is left out, on every run."
	case p.node.is(kinds.AlertOutput):
		return "The summary cannot be filled in."
	}
	return "The node is unknown on every run."
}

// unsubstituted reports a placeholder in a key that the agent takes as it is written.
func (c *check) unsubstituted(p placeholder) {
	switch {
	case p.in(threshold.Warn, threshold.Crit):
		c.warn(p.at, "Placeholder in a threshold that the agent evaluates", "The agent compares with the literal text, so the limit is never reached and the check "+
			"stays healthy; with != it always fails. Write the value itself, or a Terraform variable.")
	case p.in(request.AgentId):
		c.warn(p.at, "Placeholder in agent_id", "It is never substituted, so the probe is given to an agent that does not exist. Write the agent's uid, or, over devices, leave it out to use each device's agent.")
	case p.in(kinds.TcpConnect.Port):
		c.warn(p.at, "Placeholder in port", "The agent does not substitute it and falls back to the target's port, so the probe is down or tests another port. Write a number, or {{target.port}}.")
	default:
		c.warn(p.at, "Placeholder is not substituted here", "The agent takes this key as it is written, and ignores a number that it cannot read. Write the value itself, or a Terraform variable.")
	}
}

func (c *check) inputPlaceholder(p placeholder, key string) {
	if declared := namesIn(c.get(fields.Inputs), fields.Inputs.Key); declared.lacks(key) {
		c.warn(p.at, fmt.Sprintf("Placeholder names undeclared input %q", key), p.consequence()+" Declare the input in inputs."+suggest(key, declared.known))
		return
	}
	overrides := c.get(fields.ParameterOverrides)
	if input, found := c.input(key); found && input.get(fields.Inputs.Default).null() && !overrides.unknown() && maps.Collect(overrides.entries())[key].null() {
		c.warn(p.at, fmt.Sprintf("Input %q has no value", key), p.consequence()+" Give the input a default, or an entry in parameter_overrides.")
	}
}

func (c *check) journeyPlaceholder(p placeholder, scope, name string) {
	var available []string
	for i, step := range p.node.requests() {
		if own := step.path.Steps(); slices.Equal(p.at.path.Steps()[:min(len(own), len(p.at.path.Steps()))], own) {
			break
		}
		id, label := step.get(journey.Steps.Id), step.get(journey.Steps.Name)
		switch {
		case step.get(journey.Steps.Extract).unknown() || id.unknown() || label.unknown():
			return
		case scope == "vars":
			available = append(available, extractedBy(step)...)
		default:
			available = append(available, cmp.Or(id.text(), label.text(), fmt.Sprintf("step_%d", i+1)))
		}
	}
	available = slices.DeleteFunc(available, func(each string) bool { return each == "" })
	if !slices.ContainsFunc(available, func(each string) bool { return name == each || strings.HasPrefix(name, each+".") }) {
		c.warn(p.at, fmt.Sprintf("No earlier step sets %q", p.ref), "The journey fails at this step on every run. Extract the value in an earlier step."+suggest(name, available))
	}
}
