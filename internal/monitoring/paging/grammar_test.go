package paging

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring"
)

func TestGrammar(t *testing.T) {
	title := func(test string) string { return `{"field":"alert.title",` + test + "}" }
	many := func(count int) string { return `{"any":[{}` + strings.Repeat(",{}", count-1) + "]}" }
	nested := func(levels int) string {
		return strings.Repeat(`{"not":`, levels-1) + "{}" + strings.Repeat("}", levels-1)
	}
	for document, want := range map[string]string{
		`{}`: "", nested(10): "", many(100): "", `{"alert.title":"","alert.metadata.a-b.c":null}`: "", title(`"in":["",1,null]`): "",
		title(`"contains":""`): "", title(`"exists":false`): "", title(`"matches":"(?<=a)\\1b++"`): "", title(`"equals":null`): "",
		nested(11): "10 levels", many(101): "1 to 100", `{"all":[` + many(100) + "," + many(98) + "]}": "200 objects", `{"all":[]}`: "1 to 100",
		`{"all":{}}`: "must be a list", `{"not":[]}`: "match_expression.not must be an object", `{"not":{},"alert.title":"a"}`: "only key",
		`{"field":"alert.title"}`: "exactly one", title(`"equals":"a","in":["a"]`): "exactly one", title(`"is":"a"`): "no operator",
		title(`"equals":""`): "not empty", title(`"in":[]`): "1 to 200", title(`"in":"a"`): "1 to 200", title(`"in":[[]]`): "plain values",
		title(`"contains":true`): "text or a number", title(`"exists":"yes"`): "true or false", title(`"matches":"("`): "valid regular expression: missing closing )",
		`{"alert.labels.team":"shop"}`: "Write alert.metadata.team.", title(`"not_equals":"a"`): "{ not = ... }",
		title(`"matches":"` + strings.Repeat("a", 513) + `"`): "512 bytes", `{"alert.title":["a"]}`: "equals takes",
		`{"all":[{},{"device.location":"a"}]}`: "In match_expression.all[1], a route cannot match", `{"alert.metadata.a b":1}`: "is no field",
	} {
		var expression monitoring.Object
		if err := json.Unmarshal([]byte(document), &expression); err != nil {
			t.Fatal(err)
		}
		if got := ExpressionProblem(expression); !strings.Contains(got, want) || want == "" && got != "" {
			t.Errorf("%.80s: got %q, want %q", document, got, want)
		}
	}
}
