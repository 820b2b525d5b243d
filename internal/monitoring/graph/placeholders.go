package graph

import (
	"regexp"
	"strings"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring"
)

// placeholderSyntax matches {{ref}}, which both sides fill in, and ${ref}, which only the agent does.
var placeholderSyntax = regexp.MustCompile(`\{\{\s*([\w.:-]+)\s*\}\}|\$\{([^{}]*)\}`)

// Placeholder is one {{ref}} or ${ref}.
type Placeholder struct {
	Ref       string
	AgentOnly bool // it is written ${ref}
}

// The scopes of a placeholder.
const (
	InputScope  = "inputs"
	TargetScope = "target"
	VarScope    = "vars"
	StepScope   = "steps"
)

// Split returns what stands before the first dot, and after it.
func (p Placeholder) Split() (scope, name string) {
	scope, name, _ = strings.Cut(p.Ref, ".")
	return scope, name
}

// IsJourneyValue reports a placeholder that an earlier step of a journey sets.
func (p Placeholder) IsJourneyValue() bool {
	return strings.HasPrefix(p.Ref, VarScope+".") || strings.HasPrefix(p.Ref, StepScope+".")
}

// MayHoldPlaceholder is a quick test that rules most text out.
func MayHoldPlaceholder(text string) bool {
	return strings.Contains(text, "{{") || strings.Contains(text, "${")
}

// HasPlaceholder reports whether a text holds one.
func HasPlaceholder(text string) bool {
	return MayHoldPlaceholder(text) && placeholderSyntax.MatchString(text)
}

// Placeholders lists those in a text.
func Placeholders(text string) []Placeholder {
	var found []Placeholder
	for _, groups := range placeholderSyntax.FindAllStringSubmatch(text, -1) {
		found = append(found, Placeholder{Ref: strings.TrimSpace(groups[1] + groups[2]), AgentOnly: groups[1] == ""})
	}
	return found
}

// WithoutPlaceholders puts a filler in the place of each.
func WithoutPlaceholders(text, filler string) string {
	return placeholderSyntax.ReplaceAllString(text, filler)
}

// FilledByAgent lists the only arguments of a node in which the agent fills in placeholders.
func (n *Node) FilledByAgent() []monitoring.Path {
	paths := []monitoring.Path{n.Host.At, n.Name.At, n.Template.At}
	for _, request := range n.Requests.Items {
		paths = append(paths, request.URL.At, request.Headers.At, request.Body.At)
	}
	return paths
}

// filler fills in placeholders as one side does. It leaves a journey's values alone.
type filler struct {
	check   *Check
	onAgent bool
	target  monitoring.Object // fields beside those that the binding gives
	extra   monitoring.Object // further values, by reference
}

// fill also reports whether every placeholder had a value.
func (f filler) fill(template string) (filled string, resolved bool) {
	if !MayHoldPlaceholder(template) {
		return template, true
	}
	resolved = true
	filled = placeholderSyntax.ReplaceAllStringFunc(template, func(written string) string {
		p := Placeholders(written)[0]
		if p.IsJourneyValue() || p.AgentOnly && !f.onAgent {
			return written
		}
		found := f.lookUp(p)
		if found == nil {
			resolved = false
			return written
		}
		return textOf(found)
	})
	return filled, resolved
}

// lookUp returns nil for a placeholder that has no value on this side.
func (f filler) lookUp(p Placeholder) value {
	scope, name := p.Split()
	switch {
	case f.extra[p.Ref] != nil:
		return f.extra[p.Ref]
	case scope == InputScope:
		return f.check.InputValue(name).Value
	case scope != TargetScope:
		return nil
	case f.target[name] != nil:
		return f.target[name]
	}
	return f.check.targetValue(name, f.onAgent)
}

func (c *Check) fillOnServer(template string) string {
	filled, _ := filler{check: c}.fill(template)
	return filled
}

// Fill is a probe's text as the agent sends it, but for a journey's values.
func (c *Check) Fill(template string) string {
	filled, _ := filler{check: c, onAgent: true}.fill(template)
	return filled
}

// serverResolves reports whether the server has a value for each of a node's placeholders. It fills in every string.
func (c *Check) serverResolves(n *Node, target monitoring.Object) bool {
	server := filler{check: c, target: target, extra: monitoring.Object{"status": "", "verdict": ""}}
	for _, template := range n.Templates {
		if _, resolved := server.fill(template.Value); !resolved {
			return false
		}
	}
	return true
}
