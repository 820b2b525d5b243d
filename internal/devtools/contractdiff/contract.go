package contractdiff

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/oasdiff/oasdiff/checker"
	"github.com/oasdiff/oasdiff/diff"
	"github.com/oasdiff/oasdiff/load"

	"github.com/serviceradar/terraform-provider-serviceradar/openapi"
)

// CompareContracts lists what oasdiff finds, with the operations that share a finding on one line. Its errors are
// breaks. A nil base is a contract without operations.
func CompareContracts(ctx context.Context, baseText, headText []byte) ([]Change, error) {
	head, err := openapi.Parse(ctx, headText)
	if err != nil {
		return nil, err
	}
	base := new(*head)
	base.Paths = openapi3.NewPaths()
	if baseText != nil {
		if base, err = openapi.Parse(ctx, baseText); err != nil {
			return nil, fmt.Errorf("in the base: %w", err)
		}
	}
	info := func(document *openapi3.T) *load.SpecInfo {
		return &load.SpecInfo{Source: load.NewSource(contractFile), Spec: document}
	}
	difference, sources, err := diff.GetWithOperationsSourcesMap(diff.NewConfig(), info(base), info(head))
	if err != nil {
		return nil, fmt.Errorf("oasdiff: %w", err)
	}
	config := checker.NewConfig(checker.GetAllChecks(), checker.WithSeverityLevels(toleratedInAnswers()))
	operations := map[Change][]string{}
	for _, finding := range checker.CheckBackwardCompatibilityUntilLevel(config, difference, sources, checker.INFO) {
		change := Change{Verdict: breaksIf(finding.GetLevel() == checker.ERR), Text: finding.GetUncolorizedText(checker.NewDefaultLocalizer())}
		operations[change] = append(operations[change], cmp.Or(finding.GetOperationId(), finding.GetSection()))
	}
	var found changes
	for _, change := range slices.SortedFunc(maps.Keys(operations), func(x, y Change) int { return cmp.Compare(x.Text, y.Text) }) {
		slices.Sort(operations[change])
		found.add(change.Verdict, strings.Join(slices.Compact(operations[change]), ", "), "%s", change.Text)
	}
	return found, nil
}

// toleratedInAnswers lowers the rules about the values that an answer may hold: the provider validates no answer.
// Requests and answers share their fields, so without this a new enum value or a raised limit would be a break.
func toleratedInAnswers() map[string]checker.Level {
	levels := map[string]checker.Level{}
	for _, rule := range checker.GetAllRules() {
		if rule.Direction == checker.DirectionResponse && (rule.Kind == checker.KindConstraints || rule.Kind == checker.KindValues) {
			levels[rule.Id] = checker.INFO
		}
	}
	return levels
}
