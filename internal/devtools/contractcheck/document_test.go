package contractcheck_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/devtools/contractcheck"
	"github.com/serviceradar/terraform-provider-serviceradar/openapi"
)

// widgets is both a contract and, edited, a published document.
const widgets = `openapi: 3.0.3
info: {title: Widgets, version: "1"}
paths:
  /api/v2/widgets/{id}:
    parameters: [{name: id, in: path, required: true, schema: {type: string}}]
    delete: {responses: {"204": {description: Gone.}}}
  /api/v2/widgets:
    post:
      parameters: [{name: If-Match, in: header, schema: {type: string}}]
      requestBody: {content: {application/json: {schema: {$ref: "#/components/schemas/Create"}}}}
      responses: {"201": {description: Made., content: {application/json: {schema: {$ref: "#/components/schemas/Widget"}}}}}
components:
  schemas:
    Create:
      type: object
      properties:
        size: {type: integer, minimum: 1, maximum: 9, default: 5}
        name: {type: string, maxLength: 64, pattern: "^[a-z]+$"}
        note: {type: string, nullable: true}
        level: {type: integer, enum: [1, 2]}
    Widget:
      required: [count]
      properties:
        count: {type: integer}
`

func committedDisagreements(t *testing.T) []contractcheck.Disagreement {
	t.Helper()
	return disagreements(t, string(openapi.KnownDisagreements))
}

func disagreements(t *testing.T, text string) []contractcheck.Disagreement {
	t.Helper()
	known, err := contractcheck.ReadDisagreements([]byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return known
}

func checkText(t *testing.T, text, known string) (contractcheck.Report, error) {
	t.Helper()
	contract, err := openapi.Parse(t.Context(), []byte(widgets))
	if err != nil {
		t.Fatal(err)
	}
	return contractcheck.CheckDocument("theirs.yaml", []byte(text), contract, disagreements(t, known))
}

// checkWidgets compares the contract with itself, after each pair of texts is replaced.
func checkWidgets(t *testing.T, known string, edits ...string) contractcheck.Report {
	t.Helper()
	for i := 0; i < len(edits); i += 2 {
		if !strings.Contains(widgets, edits[i]) {
			t.Fatalf("the document lacks %q", edits[i])
		}
	}
	report, err := checkText(t, strings.NewReplacer(edits...).Replace(widgets), known)
	if err != nil {
		t.Fatal(err)
	}
	return report
}

func TestChangesThatFail(t *testing.T) {
	t.Parallel()
	const note = "{type: string, nullable: true}"
	for want, edits := range map[string][]string{
		"`Create.size`: the published default is `6`, and the contract has `5`":      {"default: 5", "default: 6"},
		"`Create.note`: the published default is `\"x\"`, and the contract has none": {note, "{type: string, nullable: true, default: x}"},
		"`Create.size`: the published maximum is `10`":                               {"maximum: 9", "maximum: 10"},
		"`Create.size`: the published minimum is `2`":                                {"minimum: 1", "minimum: 1, exclusiveMinimum: true"},
		"`Create.name`: the published maxLength is `32`":                             {"maxLength: 64", "maxLength: 32"},
		"`Create.name`: the published minLength is `3`, and the contract has none":   {"maxLength: 64", "minLength: 3"},
		"`Create.name`: the published pattern is `\"\\u0060\\n@all\"`":               {"^[a-z]+$", "`\\n@all"},
		"`Create.note`: the published document does not accept null":                 {note, "{type: string}"},
		"`Create.note`: the published type is \"integer\"":                           {note, `{anyOf: [{type: integer}, {type: "null"}]}`},
		"`Create.note`: the published type is \"boolean\" or \"integer\"":            {note, `{anyOf: [{type: integer}, {type: boolean}, {type: "null"}]}`},
		"`Create.note`: the published document deprecates it":                        {note, "{type: string, nullable: true, deprecated: true}"},
		"`Create.note`: the field is missing":                                        {"note:", "remark:", "type: object", "additionalProperties: false"},
		"`Create.level`: the published document no longer accepts \"2\"":             {"[1, 2]", "[1]"},
		"`Widget.count`: the published document may answer null":                     {"{type: integer}", `{type: [integer, "null"]}`},
		"`Widget.count`: the published type is \"number\"":                           {"{type: integer}", "{type: number}"},
		"`POST /api/v2/widgets If-Match`: the published document requires this":      {"If-Match, in: header", "if-match, required: true, in: header"},
		"`POST /api/v2/widgets If-Match`: the published document deprecates it":      {"in: header", "deprecated: true, in: header"},
		"`DELETE /api/v2/widgets/{id}`: the published document deprecates it":        {"delete: {", "delete: {deprecated: true, "},
		"`DELETE /api/v2/widgets/{id}`: the published document requires a body":      {"delete: {", "delete: {requestBody: {required: true}, "},
		"`DELETE /api/v2/widgets/{id}`: the route is missing":                        {"delete:", "put:"},
	} {
		report := checkWidgets(t, "", edits...)
		if !report.Failed() || !strings.Contains(report.Markdown(), "### Mismatches\n\n- "+want) {
			t.Errorf("want the mismatch %s:\n%s", want, report.Markdown())
		}
	}
}

func TestSilenceAndSpellingAreNoDifference(t *testing.T) {
	t.Parallel()
	for name, edits := range map[string][]string{
		"no default or limits": {", minimum: 1, maximum: 9, default: 5", "", `, maxLength: 64, pattern: "^[a-z]+$"`, "", ", enum: [1, 2]", ""},
		"no type":              {"{type: string, nullable: true}", "{}"},
		"null in anyOf":        {"{type: string, nullable: true}", `{anyOf: [{type: string}, {type: "null"}]}`},
		"exclusive bounds":     {"minimum: 1, maximum: 9", "exclusiveMinimum: 0, exclusiveMaximum: 10", "3.0.3", "3.1.0"},
		"other paths":          {"/api/v2/widgets/{id}", "/widgets/{key}", "name: id", "name: key", "/api/v2/widgets:", "/widgets:"},
		"CRLF and a BOM":       {"\n", "\r\n", "openapi:", "\ufeffopenapi:"},
	} {
		report := checkWidgets(t, "", edits...)
		if len(report.Findings) != 1 || report.Findings[0].Text != "2 of the contract's operations" {
			t.Errorf("%s:\n%s", name, report.Markdown())
		}
	}
	if report := checkWidgets(t, "", "count: {", "total: {"); report.Failed() {
		t.Errorf("a field that is left unsaid fails:\n%s", report.Markdown())
	}
}

func TestOperationsThatTheContractLacks(t *testing.T) {
	t.Parallel()
	const operation = `{responses: {"200": {description: Fine.}}}`
	paths := fmt.Sprintf("paths:\n  /widgets/{id}/spin: {post: %s}\n  /gadgets: {get: %[1]s, post: %[1]s}\n", operation)
	few := checkWidgets(t, "", "paths:\n", paths)
	wantFindings(t, few.Markdown(), "- `/api/v2/widgets/{id}/spin`: POST\n", "- `/api/v2/gadgets`: GET, POST\n")

	for i := range 300 {
		paths += fmt.Sprintf("  /things-%d/part-%d: {get: %s}\n", i%50, i, operation)
	}
	many := checkWidgets(t, "", "paths:\n", paths)
	wantFindings(t, many.Markdown(), "- `/api/v2/widgets/{id}/spin`: POST\n", "302 operations", "`/api/v2/things-7` (6)")
	if few.Failed() || many.Failed() || strings.Count(many.Markdown(), "\n") > 20 {
		t.Errorf("want a short report that passes:\n%s", many.Markdown())
	}
}

func TestKnownDisagreements(t *testing.T) {
	t.Parallel()
	failing := checkWidgets(t, "", "default: 5", "default: 6")
	_, entry, _ := strings.Cut(failing.Markdown(), "```yaml\n")
	entry = strings.TrimSuffix(entry, "```\n")
	if _, err := contractcheck.ReadDisagreements([]byte(entry)); err == nil || !strings.Contains(err.Error(), "no reason") {
		t.Errorf("an entry without a reason gives %v", err)
	}
	known := strings.Replace(entry, `reason: ""`, "reason: The server still uses 5.", 1)

	excused := checkWidgets(t, known, "default: 5", "default: 6")
	if excused.Failed() || !strings.Contains(excused.Markdown(), "- The server still uses 5.\n  - `Create.size`") {
		t.Errorf("the pasted entry does not excuse it:\n%s", excused.Markdown())
	}
	if other := checkWidgets(t, known, "default: 5", "default: 7"); !other.Failed() {
		t.Errorf("the entry excuses another change:\n%s", other.Markdown())
	}
	const obsolete = "No longer needed"
	if mended := checkWidgets(t, known); mended.Failed() || !strings.Contains(mended.Markdown(), obsolete) {
		t.Errorf("the entry is not reported as needless:\n%s", mended.Markdown())
	}
	untyped := checkWidgets(t, known, `{$ref: "#/components/schemas/Create"}`, "{type: object}")
	if strings.Contains(untyped.Markdown(), obsolete) {
		t.Errorf("the entry is judged by a document that does not cover it:\n%s", untyped.Markdown())
	}
}

func TestBadDisagreements(t *testing.T) {
	t.Parallel()
	for text, want := range map[string]string{
		"- reason: Why.":                          "names no findings",
		"- {reason: Why., findings: [Create]}":    "PLACE: FINDING",
		"- {reason: Why., findings: ['Place: ']}": "PLACE: FINDING",
		"- {reason: Why., changes: []}":           "changes",
	} {
		if _, err := contractcheck.ReadDisagreements([]byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", text, err, want)
		}
	}
}

func TestTextThatIsNoDocumentOfOurs(t *testing.T) {
	t.Parallel()
	const unreadable = "not a self-contained OpenAPI 3 document"
	for text, want := range map[string]string{
		"":       unreadable,
		"<html>": unreadable,
		`{"swagger": "2.0", "paths": {"/widgets": {"post": {}}}}`:                       unreadable,
		`{"openapi": "3.0.3", "paths": {"/widgets": {"$ref": "other.yaml"}}}`:           unreadable,
		`{"openapi": "3.0.3", "paths": {"/widgets": {"post": {"parameters": [null]}}}}`: unreadable,
		`{"openapi": "3.0.3", "paths": {"/gadgets": {"post": {}}}}`:                     "none of the contract's operations",
		`{"openapi": "3.0.3", "paths": {"/widgets": null}}`:                             "none of the contract's operations",
	} {
		if _, err := checkText(t, text, ""); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", text, err, want)
		}
	}
}
