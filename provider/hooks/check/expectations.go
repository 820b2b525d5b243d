package check

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/views"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/former/monitoring"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/hooks/check/lint"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/lifecycle"
)

// ownField matches a JSONPath that the agent, finding nothing in the body, would find in the probe's own signal.
var ownField = regexp.MustCompile(`^\$(\.|\[['"])(status_code|latency_ms|assertions_passed|probe_failed|body|headers|timings(\.\w+_ms)?)(['"]\])?$|^\$$`)

// validateExpectations refuses those that would pass whatever the answer is, or never.
func validateExpectations(c *lifecycle.Change) {
	config := views.DeclarativeCheckOf(c.Config)
	refuse := func(at family.Viewer, why string) {
		c.Diags.AddAttributeError(at.At(), "Cannot expect "+at.At().String(), why)
	}
	const wildcard = "ServiceRadar takes * and any to match everything, even an answer that lacks the value. Expect something else."
	for selector, value := range config.HTTP().ExpectedJSON().All() {
		if monitoring.IsWildcard(value.Value()) {
			refuse(value, wildcard)
		} else if problem := lint.JSONPathProblem(strings.TrimSpace(selector)); problem != "" {
			refuse(value, problem)
		} else if strings.Contains(selector, "[*]") || strings.HasSuffix(selector, ".*") || strings.Contains(selector, ".*.") {
			refuse(value, "In a path the agent takes * for a key, so it finds nothing and the check would always be down. Name one element, as in $.items[0].status.")
		} else if ownField.MatchString(strings.TrimSpace(selector)) {
			refuse(value, "Where the body lacks this, the agent reads the probe's own field of that name, so the check could pass wrongly. Use expected_body, or another field.")
		}
	}
	for name, value := range config.HTTP().ExpectedHeaders().All() {
		if monitoring.IsWildcard(value.Value()) {
			refuse(value, wildcard)
		} else if monitoring.IsMasked(name) || value.IsNull() && !value.Raw().IsNull() {
			refuse(value, "The agent hides a header whose name suggests a secret, and takes an empty one for none, so the check would always be down.")
		}
	}
	if answers := config.DNS().ExpectedAnswers(); answers.IsFullyKnown() && monitoring.IsWildcard(joinedAnswers(config.DNS())) {
		refuse(answers, wildcard)
	}
	http := config.HTTP()
	if text := expectedText(http); len(regexp.QuoteMeta(text)) > lint.MaxRegexBytes {
		refuse(http.ExpectedBody(), fmt.Sprintf("ServiceRadar takes at most %d bytes, in which some punctuation counts twice. Expect a shorter text.", lint.MaxRegexBytes))
	} else if text != "" && strings.TrimSpace(text) == "" {
		refuse(http.ExpectedBody(), "ServiceRadar refuses text that is white space alone.")
	}
	statuses := family.Values(http.ExpectedStatuses())
	bodiless := len(statuses) > 0 && http.ExpectedStatuses().IsFullyKnown() && !slices.ContainsFunc(statuses, func(status int64) bool { return status != 204 && status != 304 })
	if (bodiless || strings.EqualFold(http.Method().Value(), "HEAD")) && (expectedText(http) != "" || len(maps.Collect(http.ExpectedJSON().All())) > 0) {
		refuse(http, "An answer to HEAD, a 204 and a 304 have no body, so the check would always be down. Leave out expected_body and expected_json, or ask for a body.")
	}
	if count := len(maps.Collect(config.HTTP().ExpectedJSON().All())) + len(maps.Collect(config.HTTP().ExpectedHeaders().All())); count > mostExpectations {
		refuse(config.HTTP(), fmt.Sprintf("A graph has room for %d JSON values and headers, and this has %d. Split the check.", mostExpectations, count))
	}
}

// mostExpectations leaves 5 of a graph's 64 nodes for the rest.
const mostExpectations = 59
