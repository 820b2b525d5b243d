package findings

import (
	"fmt"
	"math"
	"regexp"
	"strings"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring/graph"
)

const (
	maxJSONPathDepth = 16
	maxRegexBytes    = 512
)

var (
	sqlText    = regexp.MustCompile(`(?i);|^(select|insert|update|delete|drop|alter|create|truncate)\s`)
	lookaround = regexp.MustCompile(`(^|[^\\])(\\\\)*\(\?<?[=!]`)
	// backreference is what the server takes for one: any backslash before such a digit, even an escaped one.
	backreference = regexp.MustCompile(`\\[1-9]`)
)

func (l *checkLinter) nodeArguments() {
	if l.KindsAreKnown() && len(l.Nodes.Items) > 0 && len(l.NodesOf(graph.AlertOutput)) == 0 {
		l.refuse(l.Nodes.At, "Check has no output",
			`Add a node such as { id = "out", alert_output = {} }, and an edge to it from the node that gives the verdict.`)
	}
	for _, n := range l.Nodes.Items {
		for _, request := range n.Requests.Items {
			l.requestURL(request.URL)
		}
		switch n.Kind {
		case graph.DNSLookup:
			l.needsOneOf(n, "hostname, host", n.Name.Place)
		case graph.ThresholdAssert:
			l.needsOneOf(n, "warn, crit, fail_closed_field", n.Warn.Place, n.Crit.Place, n.FailClosed.Place)
		case graph.ExtractField:
			l.needsOneOf(n, "expression, path, header, pattern, field", n.Selector.Place)
			l.selector(n.Selector, n.SourceType.Value)
		case graph.SRQLQuery:
			l.query(n.Query)
		case graph.TCPConnect:
			l.port(n.Port)
		case graph.DecisionTable:
			l.catchAll(n)
		}
	}
}

func (l *checkLinter) needsOneOf(n *graph.Node, keys string, values ...monitoring.Place) {
	for _, value := range values {
		if !value.IsNull() {
			return
		}
	}
	l.refuse(n.Config, "Incomplete "+string(n.Kind), "Set at least one of "+keys+".")
}

func (l *checkLinter) requestURL(url monitoring.Text) {
	hasScheme := strings.HasPrefix(url.Value, "http://") || strings.HasPrefix(url.Value, "https://")
	if url.IsKnown() && !hasScheme && url.Value != "{{target.url}}" {
		l.refuse(url.At, "Invalid URL", "A URL must start with http:// or https://, in lower case, or be exactly {{target.url}}.")
	}
}

func (l *checkLinter) query(query monitoring.Text) {
	if sqlText.MatchString(query.Value) {
		l.refuse(query.At, "Invalid query", "A query is SRQL, such as in:devices. It may hold no semicolon, and may not start with an SQL keyword.")
	}
}

func (l *checkLinter) port(given monitoring.Open) {
	port, isNumber := given.Number()
	if isNumber && (port < 1 || port > math.MaxUint16 || port != math.Trunc(port)) {
		l.refuse(given.At, "Invalid port", "A port is a whole number from 1 to 65535.")
	}
}

func (l *checkLinter) selector(selector monitoring.Text, sourceType string) {
	switch text := selector.Value; {
	case !selector.IsKnown():
	case strings.TrimSpace(text) == "":
		l.refuse(selector.At, "Blank selector", `ServiceRadar refuses a selector of white space alone. In a regex, write \s.`)
	case sourceType == graph.ByRegex && backreference.MatchString(text):
		l.refuse(selector.At, "Invalid regex", "ServiceRadar refuses a backreference, and takes any backslash before a digit from 1 to 9 for one, "+
			`even an escaped one. To match a backslash and a digit, put the digit in brackets, as in \\[1].`)
	case sourceType == graph.ByRegex && (len(text) > maxRegexBytes || lookaround.MatchString(text)):
		l.refuse(selector.At, "Invalid regex",
			fmt.Sprintf("A regex may have at most %d bytes, and no lookaround.", maxRegexBytes))
	case sourceType == graph.ByJSONPath && jsonPathProblem(text) != "":
		l.refuse(selector.At, "Invalid JSONPath", jsonPathProblem(text))
	}
}

// jsonPathProblem says why the server would refuse a path; "" if it would not.
func jsonPathProblem(text string) string {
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

func (l *checkLinter) catchAll(table *graph.Node) {
	rows := table.Rows.Items
	if len(rows) == 0 {
		return
	}
	match := rows[len(rows)-1].Match
	keys := columnKeys(table)
	for _, cell := range match.Entries {
		if cell.Value.IsKnown() && cell.Value.Text() != "*" {
			l.refuse(match.At, "Decision table has no catch-all",
				`The last rule must match everything. Add { match = {}, status = "unknown", verdict = "unknown" } after it.`)
			return
		}
		if len(keys.known) > 0 && keys.lacks(cell.Key) {
			l.refuse(cell.Value.At, fmt.Sprintf("Catch-all names undeclared input %q", cell.Key),
				"The last rule may name only the table's inputs. Write match = {}.")
		}
	}
}
