package monitoring

import (
	"encoding/json"
	"math"
	"regexp"
	"strconv"
	"strings"
)

type (
	// lazy is a value that is assumed only when a node reads it.
	lazy func() Value
	// members is an object whose members are assumed as they are asked for. It gives nil for one that is missing.
	members func(key string) Value
	// sealed is an object or a list that the agent's paths cannot enter.
	sealed struct{ inner Value }
)

func force(v Value) Value {
	if compute, ok := v.(lazy); ok {
		return force(compute())
	}
	return v
}

// text is a value as both evaluators compare it.
func text(v Value) string {
	switch v := force(v).(type) {
	case nil:
		return ""
	case string:
		return v
	case float64:
		return strconv.FormatFloat(v, 'f', -1, 64)
	case sealed:
		return text(v.inner)
	default:
		document, _ := json.Marshal(v) // an assumed object has no text
		return string(document)
	}
}

func number(v Value) (float64, bool) {
	parsed, err := strconv.ParseFloat(strings.TrimSpace(text(v)), 64)
	if err != nil || math.IsNaN(parsed) || math.IsInf(parsed, 0) {
		return 0, false
	}
	return parsed, true
}

// alternatives returns the elements of a list, or else the one value.
func alternatives(v Value) []Value {
	if list, ok := v.([]Value); ok {
		return list
	}
	return []Value{v}
}

// pathStep matches a quoted key, or what stands between dots and brackets.
var pathStep = regexp.MustCompile(`\['([^']*)'\]|\["([^"]*)"\]|([^.\[\]]+)`)

// follow walks a dotted path or, less its $, a JSONPath.
func (r *run) follow(v Value, path string) (_ Value, found bool) {
	for _, groups := range pathStep.FindAllStringSubmatch(path, -1) {
		step := strings.Join(groups[1:], "")
		if closed, ok := force(v).(sealed); ok && !r.onAgent {
			v = closed.inner
		}
		switch container := force(v).(type) {
		case map[string]Value:
			v, found = container[step]
		case members:
			v = force(container(step))
			found = v != nil
		case []Value:
			i, err := strconv.Atoi(step)
			if found = err == nil && i >= 0 && i < len(container); found {
				v = container[i]
			}
		default:
			found = false
		}
		if !found {
			return nil, false
		}
	}
	return force(v), true
}

// field reads a signal by a top-level key, or by a path if it holds a dot.
func (r *run) field(signal map[string]Value, name string) (Value, bool) {
	if v, found := signal[name]; found || r.onAgent && !strings.Contains(name, ".") || name == "" {
		return force(v), found
	}
	return r.follow(signal, name)
}

var secretKey = regexp.MustCompile(`(?i)authorization|cookie|(www|proxy)-authenticate|passw(or)?d|secret|token|api_?key|x-api-key|private_key|session|jwt|csrf`)

// masked is what the agent leaves of a value in a signal.
func masked(key string, v Value) Value {
	if IsMasked(key) {
		return "[REDACTED]"
	}
	switch v := v.(type) {
	case map[string]Value:
		copied := map[string]Value{}
		for name, member := range v {
			copied[name] = masked(name, member)
		}
		return copied
	case []Value:
		copied := make([]Value, len(v))
		for i, element := range v {
			copied[i] = masked("", element)
		}
		return copied
	}
	return v
}

// IsMasked reports the name of a header whose value the agent hides from a graph.
func IsMasked(name string) bool { return secretKey.MatchString(name) }
