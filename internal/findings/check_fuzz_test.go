package findings_test

import (
	"slices"
	"testing"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/findings"
)

var (
	fuzzedSources   = []string{web, port, lookup, query, `p tls_handshake {"host":"h"}`, `p platform_posture {"evaluator":"storage.hold_pin_pressure"}`}
	fuzzedOperators = []string{"==", "!=", ">", ">=", "<", "<=", "in", "contains", "matches"}
	oddValues       = []string{"NaN", "Inf", "-Inf", "1e999", "1e308", "-1e308", "0", "-1", "0x1p9", "9223372036854775808", "", "[]", `["NaN",1]`, "(", "{{inputs.x}}", "true"}
)

// FuzzFindings runs the lints, and through them the evaluator, on any comparison. Its seeds run with the tests.
func FuzzFindings(f *testing.F) {
	for i, value := range oddValues {
		for source := range fuzzedSources {
			for _, field := range []string{"count", "latency_ms", "rows[0].a"} {
				f.Add(uint8(source), field, uint8(3), "0", uint8(2+i%4), value)
				f.Add(uint8(source), field, uint8(i), value, uint8(source), value)
			}
		}
	}
	f.Fuzz(func(t *testing.T, source uint8, field string, warnOp uint8, warn string, critOp uint8, crit string) {
		condition := func(op uint8, value string) string {
			return family.Document(map[string]string{"op": fuzzedOperators[int(op)%len(fuzzedOperators)], "value": value})
		}
		threshold := `"field":` + family.Document(field) + `,"warn":` + condition(warnOp, warn) + `,"crit":` + condition(critOp, crit)
		values := limit(fuzzedSources[int(source)%len(fuzzedSources)], threshold).record(t)
		same := func(x, y findings.Finding) bool { return x.Code == y.Code && x.Summary == y.Summary }
		if first, second := findingsOf(values), findingsOf(values); !slices.EqualFunc(first, second, same) {
			t.Errorf("one check has the findings %v, and then %v", first, second)
		}
	})
}
