package monitoring

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"
)

// placeholder matches {{ref}}, which both sides fill in, and ${ref}, which only the agent does.
var placeholder = regexp.MustCompile(`\{\{\s*([\w.:-]+)\s*\}\}|\$\{([^{}]*)\}`)

func reference(groups []string) string { return strings.TrimSpace(groups[1] + groups[2]) }

func isVariable(ref string) bool {
	return strings.HasPrefix(ref, "vars.") || strings.HasPrefix(ref, "steps.")
}

// standInDevice is the target over devices, where a situation names none.
var standInDevice = map[string]Value{"uid": "device-1", "ip": "192.0.2.1", "hostname": "device.example.com", "host": "device.example.com"}

// lookUp returns nil for a reference that has no value on that side.
func (c *Check) lookUp(ref string, onAgent bool, target map[string]Value) Value {
	scope, name, _ := strings.Cut(ref, ".")
	switch {
	case scope == "inputs":
		return c.Inputs[name]
	case scope != "target":
		return nil
	case target[name] != nil:
		return target[name]
	case c.Mode == Devices && strings.HasPrefix(name, "tags."):
		return "tag"
	case c.Mode == Devices && !onAgent:
		return standInDevice[name]
	}
	fields := map[string]Value{"url": c.URL, "host": c.Host, "port": c.Port}
	if onAgent {
		fields["hostname"], fields["target_key"], fields["target_kind"] = c.Host, Singleton, Singleton
	}
	if c.Mode == ServiceTargets && len(c.TargetIDs) > 0 && onAgent {
		fields["service_target_id"], fields["target_key"], fields["target_kind"] = c.TargetIDs[0], "service:"+c.TargetIDs[0], "service_target"
	} else if c.Mode == ServiceTargets && len(c.TargetIDs) > 0 {
		fields["id"] = c.TargetIDs[0]
	} else if onAgent && fields[name] == nil {
		return c.Metadata[name]
	}
	return fields[name]
}

// fill substitutes as one side does, and leaves a journey's variables alone. more holds further values, by reference.
func (c *Check) fill(template string, onAgent bool, target, more map[string]Value) (filled string, resolved bool) {
	resolved = true
	return placeholder.ReplaceAllStringFunc(template, func(written string) string {
		ref := reference(placeholder.FindStringSubmatch(written))
		if isVariable(ref) || !onAgent && written[0] == '$' {
			return written
		}
		value := cmp.Or(more[ref], c.lookUp(ref, onAgent, target))
		if value == nil {
			resolved = false
			return written
		}
		return text(value)
	}), resolved
}

// Fill is a probe's text as the agent sends it, but for a journey's variables.
func (c *Check) Fill(template string) string {
	filled, _ := c.fill(template, true, nil, nil)
	return filled
}

// filled is an argument as the evaluator sees it. The agent fills in none, and to the server a lone placeholder keeps its type.
func (r *run) filled(v Value) Value {
	template, isText := v.(string)
	if r.onAgent || !isText {
		return v
	}
	if groups := placeholder.FindStringSubmatch(template); groups != nil && groups[0] == template && groups[1] != "" {
		return r.lookUp(groups[1], false, r.situation.Target)
	}
	filled, _ := r.fill(template, false, r.situation.Target, nil)
	return filled
}

func (r *run) resolves(n *Node) bool { return r.serverResolves(n.Config, r.situation.Target) }

// serverResolves reports whether the server has a value for each of its placeholders, at any depth.
func (c *Check) serverResolves(config Value, target map[string]Value) bool {
	var inner []Value
	switch v := config.(type) {
	case string:
		_, resolved := c.fill(v, false, target, map[string]Value{"status": "", "verdict": ""})
		return resolved
	case map[string]Value:
		inner = slices.Collect(maps.Values(v))
	case []Value:
		inner = v
	}
	return !slices.ContainsFunc(inner, func(each Value) bool { return !c.serverResolves(each, target) })
}
