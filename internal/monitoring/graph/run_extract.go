package graph

import (
	"cmp"
	"encoding/json"
	"math"
	"regexp"
	"strconv"
	"strings"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring"
)

// Selector says where in a signal to look. Without a Type, its Text is a dotted path.
type Selector struct {
	Type, Text string
	Group      monitoring.JSON // of a regex
}

func (r *run) extract(n *Node) result {
	wanted := r.SelectorOf(n)
	wanted.Text = textOf(r.filled(wanted.Text))
	source := r.parent(n)
	in := r.result(source)
	r.reader = n
	found := r.find(source, in, wanted)
	r.reader = nil
	if found == nil {
		found = r.filled(n.Default.Value)
	}
	found = cast(found, n.Cast)
	if found == nil {
		return result{status: monitoring.Unknown, value: "", signal: monitoring.Object{"extracted": false}}
	}
	signal := monitoring.Object{"extracted": true, "value": found, cmp.Or(n.OutputKey.Value, "value"): found}
	if r.onAgent {
		signal, _ = masked("", signal).(monitoring.Object)
	}
	return result{status: monitoring.Healthy, value: found, signal: signal}
}

// find returns nil when the signal of a node, which may be nil, has nothing at the selector.
func (r *run) find(source *Node, in result, wanted Selector) value {
	switch wanted.Type {
	case ByHeader:
		headers, _ := in.signal["headers"].(sealed)
		found, _ := r.enter(headers.inner, wanted.Text)
		return found
	case ByRegex:
		return r.findByRegex(source, in, wanted)
	case ByJSONPath:
		return r.findByJSONPath(source, in, wanted)
	}
	found, _ := r.follow(in.signal["first_row"], wanted.Text)
	if found == nil || in.signal[wanted.Text] != nil {
		found, _ = r.field(in.signal, wanted.Text)
	}
	return found
}

// assumeInBody is what an extraction finds in a body that the situation does not give.
func (r *run) assumeInBody(source *Node, wanted Selector) value {
	reader := cmp.Or(r.reader, source)
	found := assumption{node: source.ID.Value, name: "body for " + reader.ID.Value, aboutBody: true}
	return r.assumed.value(found, func() []value {
		if r.WhyNeverFound(source, wanted) != "" {
			return []value{nil}
		}
		if candidates := r.foundOrNot(reader); candidates != nil {
			return candidates
		}
		return append(r.asSeenBy(source, r.candidates(reader)), nil)
	})
}

func (r *run) findByRegex(source *Node, in result, wanted Selector) value {
	body := in.signal["body"]
	_, bodyIsAssumed := body.(lazy)
	pattern, err := regexp.Compile(wanted.Text)
	switch {
	case source == nil && err != nil:
		return nil
	case bodyIsAssumed || err != nil: // the server also takes patterns that only PCRE has
		return r.assumeInBody(source, wanted)
	case body == nil && !r.onAgent:
		body = in.value
	}
	group := min(pattern.NumSubexp(), 1)
	if asked, isNumber := numberOf(wanted.Group); isNumber {
		group = int(asked)
	}
	groups := pattern.FindStringSubmatch(textOf(body))
	if group < 0 || group >= len(groups) {
		return nil
	}
	return groups[group]
}

// findByJSONPath looks in the body, and then in the signal itself.
func (r *run) findByJSONPath(source *Node, in result, wanted Selector) value {
	path := strings.TrimPrefix(wanted.Text, "$")
	body := in.signal["body"]
	_, bodyIsAssumed := body.(lazy)
	var found value
	if !bodyIsAssumed {
		found = r.findInBody(textOf(body), path)
	}
	if found == nil {
		found, _ = r.follow(in.signal, path)
	}
	if found == nil && bodyIsAssumed {
		return r.assumeInBody(source, wanted)
	}
	return found
}

func (r *run) findInBody(body, path string) value {
	if r.onAgent && !strings.HasPrefix(strings.TrimSpace(body), "{") {
		return nil
	}
	var document value
	if err := json.Unmarshal([]byte(body), &document); err != nil {
		return nil
	}
	found, _ := r.follow(document, path)
	return found
}

// cast returns nil for a value that does not convert.
func cast(v value, to string) value {
	if v == nil || to == "" {
		return v
	}
	number, isNumber := numberOf(v)
	flag, err := strconv.ParseBool(textOf(v))
	switch {
	case to == "string":
		return textOf(v)
	case to == "boolean" && err == nil:
		return flag
	case to == "integer" && isNumber:
		return math.Trunc(number)
	case (to == "number" || to == "float") && isNumber:
		return number
	}
	return nil
}
