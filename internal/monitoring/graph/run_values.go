package graph

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring"
)

// A signal holds JSON, and these three.
type (
	// lazy is a value that is assumed only when a node reads it.
	lazy func() value
	// members is an object whose members are assumed as they are asked for. It gives nil for one that is missing.
	members func(key string) value
	// sealed is an object or a list that the agent's paths cannot enter.
	sealed struct{ inner value }
)

func force(v value) value {
	if compute, isLazy := v.(lazy); isLazy {
		return force(compute())
	}
	return v
}

// textOf is a value as both evaluators compare it.
func textOf(v value) string {
	v = force(v)
	if closed, isSealed := v.(sealed); isSealed {
		return textOf(closed.inner)
	}
	return monitoring.AsText(v)
}

func numberOf(v value) (float64, bool) { return monitoring.AsNumber(textOf(v)) }

// pathStep matches a quoted key, or what stands between dots and brackets.
var pathStep = regexp.MustCompile(`\['([^']*)'\]|\["([^"]*)"\]|([^.\[\]]+)`)

func serverSteps(path string) []string {
	var steps []string
	for _, groups := range pathStep.FindAllStringSubmatch(path, -1) {
		steps = append(steps, strings.Join(groups[1:], ""))
	}
	return steps
}

// agentSteps splits a path at every dot and bracket, and only then takes the quotes off a key.
func agentSteps(path string) []string {
	steps := strings.FieldsFunc(path, func(c rune) bool { return strings.ContainsRune(".[]", c) })
	for i, step := range steps {
		if last := len(step) - 1; last > 0 && step[0] == step[last] && strings.ContainsAny(step[:1], `'"`) {
			steps[i] = step[1:last]
		}
	}
	return steps
}

func isDigits(text string) bool { return text != "" && strings.Trim(text, "0123456789") == "" }

// follow walks a dotted path or, less its $, a JSONPath.
func (r *run) follow(v value, path string) (_ value, found bool) {
	steps := serverSteps
	if r.onAgent {
		steps = agentSteps
	}
	for _, step := range steps(path) {
		if _, isList := force(v).([]value); r.onAgent && isDigits(step) && !isList {
			return nil, false
		}
		v, found = r.enter(v, step)
		if !found {
			return nil, false
		}
	}
	return force(v), true
}

// enter takes one step of a path.
func (r *run) enter(v value, step string) (inner value, found bool) {
	switch container := force(v).(type) {
	case sealed:
		if !r.onAgent {
			return r.enter(container.inner, step)
		}
	case monitoring.Object:
		inner, found = container[step]
		return inner, found
	case members:
		inner = force(container(step))
		return inner, inner != nil
	case []value:
		i, err := strconv.Atoi(step)
		if err == nil && i >= 0 && i < len(container) {
			return container[i], true
		}
	}
	return nil, false
}

// field reads a signal by a top-level key, or else by a path. The agent takes only a name with a dot for one.
func (r *run) field(signal monitoring.Object, name string) (_ value, found bool) {
	v, found := signal[name]
	isPath := name != "" && (!r.onAgent || strings.Contains(name, "."))
	if found || !isPath {
		return force(v), found
	}
	return r.follow(signal, name)
}
