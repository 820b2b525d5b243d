package monitoring

import (
	"cmp"
	"encoding/json"
	"math"
	"regexp"
	"strconv"
	"strings"
)

func (r *run) extract(n *Node) result {
	wanted := n.Extraction
	if wanted.Selector = text(r.filled(wanted.Selector)); r.onAgent {
		wanted.SourceType, wanted.Group = cmp.Or(wanted.ImpliedType, wanted.SourceType), nil
	}
	in := r.result(r.parent(n))
	r.reader = n
	value := r.find(r.parent(n), in, wanted)
	r.reader = nil
	if value == nil {
		value = r.filled(n.Default)
	}
	if value = cast(value, n.Cast); value == nil {
		return result{status: Unknown, value: "", signal: map[string]Value{"extracted": false}}
	}
	signal := map[string]Value{"extracted": true, "value": value, cmp.Or(n.OutputKey, "value"): value}
	if r.onAgent {
		signal, _ = masked("", signal).(map[string]Value)
	}
	return result{status: Healthy, value: value, signal: signal}
}

// find returns nil when the signal of a node, which may be nil, has nothing at the selector.
func (r *run) find(source *Node, in result, wanted Extraction) Value {
	selector, body := wanted.Selector, in.signal["body"]
	_, bodyIsOpen := body.(lazy)
	reader := cmp.Or(r.reader, source)
	inBody := func() Value {
		return r.facts.value(fact{node: source.ID, name: "body for " + reader.ID, inBody: true}, func() []Value { return append(r.anything(reader), nil) })
	}
	var found Value
	switch wanted.SourceType {
	case "header":
		if headers, _ := in.signal["headers"].(sealed); headers.inner != nil {
			found, _ = r.follow(headers.inner, "['"+selector+"']")
		}
	case "regex":
		pattern, err := regexp.Compile(selector)
		if bodyIsOpen || err != nil && source != nil { // the server also takes patterns that only PCRE has
			return inBody()
		}
		if body == nil && !r.onAgent {
			body = in.value
		}
		if err == nil {
			groups, group := pattern.FindStringSubmatch(text(body)), min(pattern.NumSubexp(), 1)
			if asked, ok := number(wanted.Group); ok {
				group = int(asked)
			}
			if group >= 0 && group < len(groups) {
				found = groups[group]
			}
		}
	case "jsonpath":
		var document Value
		path := strings.TrimPrefix(selector, "$")
		if !bodyIsOpen && (!r.onAgent || strings.HasPrefix(strings.TrimSpace(text(body)), "{")) && json.Unmarshal([]byte(text(body)), &document) == nil {
			found, _ = r.follow(document, path)
		}
		if found == nil {
			found, _ = r.follow(in.signal, path)
		}
		if found == nil && bodyIsOpen {
			return inBody()
		}
	default:
		if found, _ = r.follow(in.signal["first_row"], selector); found == nil || in.signal[selector] != nil {
			found, _ = r.field(in.signal, selector)
		}
	}
	return found
}

// cast returns nil for a value that does not convert.
func cast(v Value, to string) Value {
	parsed, isNumber := number(v)
	flag, err := strconv.ParseBool(text(v))
	switch {
	case v == nil || to == "":
		return v
	case to == "string":
		return text(v)
	case to == "boolean" && err == nil:
		return flag
	case to == "integer" && isNumber:
		return math.Trunc(parsed)
	case (to == "number" || to == "float") && isNumber:
		return parsed
	}
	return nil
}
