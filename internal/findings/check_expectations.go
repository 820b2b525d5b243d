package findings

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring/graph"
)

// mostExpectations leaves 6 of a graph's 64 nodes for the rest.
const mostExpectations = 58

const wildcardProblem = "ServiceRadar takes * and any to match everything, even an answer that lacks the value. Expect something else."

// signalsOwnField matches a JSONPath that the agent, finding nothing in the body, would find in the probe's own signal.
var signalsOwnField = regexp.MustCompile(
	`^\$(\.|\[['"])(status_code|latency_ms|assertions_passed|probe_failed|body|headers|timings(\.\w+_ms)?)(['"]\])?$|^\$$`)

// RefusedExpectations returns those of a shorthand that would pass whatever the answer is, or never. They have no code.
func RefusedExpectations(s *graph.Shorthand) []Finding {
	l := &checkLinter{}
	refuse := func(at monitoring.Path, problem string) {
		if problem != "" {
			l.refuse(at, "Cannot expect "+at.String(), problem)
		}
	}
	for _, entry := range s.JSONValues.Entries {
		refuse(entry.Value.At, jsonExpectationProblem(entry.Key, entry.Value))
	}
	for _, entry := range s.Headers.Entries {
		refuse(entry.Value.At, headerExpectationProblem(entry.Key, entry.Value))
	}
	if monitoring.IsFullyKnown(s.Answers) && graph.IsWildcard(s.JoinedAnswers()) {
		refuse(s.Answers.At, wildcardProblem)
	}
	refuse(s.Body.At, bodyExpectationProblem(s.ExpectedText()))

	expectsBody := s.ExpectedText() != "" || len(s.JSONValues.Entries) > 0
	if expectsBody && answersHaveNoBody(s.Probe.Requests.Items[0]) {
		refuse(s.At, "An answer to HEAD, a 204 and a 304 have no body, so the check would always be down. "+
			"Leave out expected_body and expected_json, or ask for a body.")
	}
	if count := len(s.JSONValues.Entries) + len(s.Headers.Entries); count > mostExpectations {
		refuse(s.At, fmt.Sprintf("A graph has room for %d JSON values and headers, and this has %d. Split the check.", mostExpectations, count))
	}
	return l.found
}

func jsonExpectationProblem(selector string, expected monitoring.Text) string {
	path := strings.TrimSpace(selector)
	switch {
	case graph.IsWildcard(expected.Value):
		return wildcardProblem
	case jsonPathProblem(path) != "":
		return jsonPathProblem(path)
	case strings.Contains(path, "[*]") || strings.HasSuffix(path, ".*") || strings.Contains(path, ".*."):
		return "In a path the agent takes * for a key, so it finds nothing and the check would always be down. " +
			"Name one element, as in $.items[0].status."
	case signalsOwnField.MatchString(path):
		return "Where the body lacks this, the agent reads the probe's own field of that name, so the check could pass wrongly. " +
			"Use expected_body, or another field."
	}
	return ""
}

func headerExpectationProblem(name string, expected monitoring.Text) string {
	switch {
	case graph.IsWildcard(expected.Value):
		return wildcardProblem
	case graph.IsMasked(name) || expected.IsKnown() && expected.Value == "":
		return "The agent hides a header whose name suggests a secret, and takes an empty one for none, so the check would always be down."
	}
	return ""
}

func bodyExpectationProblem(text string) string {
	switch {
	case len(regexp.QuoteMeta(text)) > maxRegexBytes:
		return fmt.Sprintf("ServiceRadar takes at most %d bytes, in which some punctuation counts twice. Expect a shorter text.", maxRegexBytes)
	case backreference.MatchString(text):
		return "ServiceRadar refuses a backslash before a digit from 1 to 9, which it takes for a backreference. Expect the text before or after it."
	case text != "" && strings.TrimSpace(text) == "":
		return "ServiceRadar refuses text that is white space alone."
	}
	return ""
}

// answersHaveNoBody reports a request none of whose expected answers has a body.
func answersHaveNoBody(request graph.Request) bool {
	if strings.EqualFold(request.Method.Value, "HEAD") {
		return true
	}
	statuses := monitoring.KnownItems(request.Statuses)
	hasBody := func(status int64) bool { return status != 204 && status != 304 }
	return len(statuses) > 0 && monitoring.IsFullyKnown(request.Statuses) && !slices.ContainsFunc(statuses, hasBody)
}
