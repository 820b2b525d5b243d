package lint

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/views"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/declared"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
)

const (
	maxJSONPathDepth = 16
	// MaxRegexBytes is the longest regex that the server takes.
	MaxRegexBytes = 512
)

var (
	sqlText   = regexp.MustCompile(`(?i);|^(select|insert|update|delete|drop|alter|create|truncate)\s`)
	beyondRE2 = regexp.MustCompile(`(^|[^\\])(\\\\)*(\\[1-9]|\(\?<?[=!])`)
)

func (c *check) nodeArguments() {
	if c.kindsKnown() && len(c.nodes) > 0 && len(c.nodesOf(output)) == 0 {
		c.refuse(c.Nodes(), "Check has no output", `Add a node such as { id = "out", alert_output = {} }, and an edge to it from the node that gives the verdict.`)
	}
	for _, n := range c.nodes {
		for _, each := range n.requests() {
			c.requestURL(each.URL())
		}
		switch {
		case n.is(lookup):
			needsOneOf(c, n, n.DNSLookup().Hostname(), n.DNSLookup().Host())
		case n.is(threshold):
			t := n.ThresholdAssert()
			needsOneOf[family.Viewer](c, n, t.Warn(), t.Crit(), t.FailClosedField())
		case n.is(extract):
			needsOneOf(c, n, declared.Selectors(n.ExtractField())...)
			c.selector(n.selector(), n.ExtractField().SourceType().Text())
		case n.SRQLQuery().Query().IsKnown() && sqlText.MatchString(n.SRQLQuery().Query().Value()):
			c.refuse(n.SRQLQuery().Query(), "Invalid query", "A query is SRQL, such as in:devices. It may hold no semicolon, and may not start with an SQL keyword.")
		case n.is(tcp):
			if port, isNumber := n.TCPConnect().Port().Number(); isNumber && (port < 1 || port > math.MaxUint16 || port != math.Trunc(port)) {
				c.refuse(n.TCPConnect().Port(), "Invalid port", "A port is a whole number from 1 to 65535.")
			}
		case n.is(table):
			c.catchAll(n)
		}
	}
}

func needsOneOf[T family.Viewer](c *check, n *node, keys ...T) {
	var listed []string
	for _, key := range keys {
		if !key.IsNull() {
			return
		}
		listed = append(listed, key.Attribute().Name)
	}
	c.refuse(n.config, "Incomplete "+n.kind, "Set at least one of "+strings.Join(listed, ", ")+".")
}

// selector is null where the node has none.
func (n *node) selector() family.Text {
	all := declared.Selectors(n.ExtractField())
	return all[max(slices.IndexFunc(all, func(key family.Text) bool { return !key.IsNull() }), 0)]
}

func (c *check) requestURL(url family.Text) {
	text := url.Text()
	if url.IsKnown() && !strings.HasPrefix(text, "http://") && !strings.HasPrefix(text, "https://") && text != "{{target.url}}" {
		c.refuse(url, "Invalid URL", "A URL must start with http:// or https://, in lower case, or be exactly {{target.url}}.")
	}
}

func (c *check) selector(selector family.Text, sourceType string) {
	switch text := selector.Value(); {
	case !selector.IsKnown():
	case strings.TrimSpace(text) == "":
		c.refuse(selector, "Blank selector", `ServiceRadar refuses a selector of white space alone. In a regex, write \s.`)
	case sourceType == "regex" && (len(text) > MaxRegexBytes || beyondRE2.MatchString(text)):
		c.refuse(selector, "Invalid regex", fmt.Sprintf("A regex may have at most %d bytes, and neither a backreference nor a lookaround.", MaxRegexBytes))
	case sourceType == "jsonpath" && JSONPathProblem(text) != "":
		c.refuse(selector, "Invalid JSONPath", JSONPathProblem(text))
	}
}

// JSONPathProblem says why the server would refuse a path; "" if it would not.
func JSONPathProblem(text string) string {
	switch {
	case !strings.HasPrefix(text, "$"):
		return "A JSONPath must start with $, as in $.status."
	case strings.Contains(text, "..") || strings.Contains(text, "("):
		return "ServiceRadar supports neither .. nor filters. Use only .key, [n] and ['key']."
	case len(strings.FieldsFunc(text, func(c rune) bool { return c == '.' || c == '[' })) > maxJSONPathDepth:
		return fmt.Sprintf("A JSONPath may have at most %d pieces between . and [.", maxJSONPathDepth)
	}
	return ""
}

func (n *node) inputKeys() names {
	return namesIn(n.DecisionTable().Inputs(), views.CheckDecisionInput.Key)
}

func (c *check) catchAll(n *node) {
	rules := n.DecisionTable().Rules().All()
	if len(rules) == 0 {
		return
	}
	match, keys := rules[len(rules)-1].Match(), n.inputKeys()
	for key, wanted := range match.All() {
		if wanted.IsKnown() && wanted.Text() != "*" {
			c.refuse(match, "Decision table has no catch-all", `The last rule must match everything. Add { match = {}, status = "unknown", verdict = "unknown" } after it.`)
			return
		}
		if len(keys.known) > 0 && keys.lacks(key) {
			c.refuse(wanted, fmt.Sprintf("Catch-all names undeclared input %q", key), "The last rule may name only the table's inputs. Write match = {}.")
		}
	}
}
