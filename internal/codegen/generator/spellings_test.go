package generator_test

import (
	_ "embed"
	"slices"
	"strings"
	"testing"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/codegen/generator"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/clitest"
)

var (
	//go:embed testdata/jsonapi.yaml
	jsonAPIContract string
	//go:embed testdata/jsonapi_config.yml
	jsonAPIConfig string
)

func TestEachSpellingGivesThePlainOnesOutput(t *testing.T) {
	t.Parallel()
	config := clitest.ProjectFile(t, "generator_config.yml")
	const site = `{$ref: "#/components/schemas/Site"}`
	output := func(field string) string {
		contract := replaced(t, withRuleFields(t, "site: "+field), "  schemas:\n", "  schemas:\n    Site: {type: string, maxLength: 9}\n")
		return strings.Join(sortedWords(generated(t, contract, config)), " ")
	}
	want := output("{type: string, nullable: true, maxLength: 9}")
	for _, spelling := range []string{
		`{type: [string, "null"], maxLength: 9}`,
		`{anyOf: [{type: string, maxLength: 9}, {type: "null"}]}`,
		`{oneOf: [{type: "null"}, ` + site + `]}`,
		`{allOf: [` + site + `], nullable: true}`,
		`{type: string, nullable: true, maxLength: 9, x-ui-order: 3}`,
	} {
		if output(spelling) != want {
			t.Errorf("%s is not mapped as nullable text is", spelling)
		}
	}
}

func TestTheStyleOfServiceRadarsJSONAPIDocument(t *testing.T) {
	t.Parallel()
	text := generated(t, jsonAPIContract, jsonAPIConfig)
	for what, want := range map[string]string{
		"the resource's type":    `ResourceType: "beacon"`,
		"the deepObject filter":  `setText(&params.FilterName, call.Values, "name")`,
		"an optional attribute":  `{Name: "note", Field: "note", Type: types.StringType, Mode: "cleared", Nullable: true, Deprecation: "Use name."}`,
		"an integer enum":        `family.Limits{Enum: []string{"1", "2"}}`,
		"int32":                  `Maximum: new(float64(2.147483647e+09))`,
		"a password":             `{Name: "token", Field: "token", Type: types.StringType, Mode: "computed", Limits: family.Limits{Format: "password"}, NeverKept: true}`,
		"its mark":               `Always null, so that state never holds it.", "sensitive": true`,
		"a password that's kept": `{Name: "pin", Field: "pin", Type: types.StringType, Mode: "computed", Limits: family.Limits{Format: "password"}}`,
		"a deprecated field":     `"description": "**Deprecated.** Use name.", "deprecation_message": "Use name."`,
		"a deprecated operation": `"deprecation_message": "ServiceRadar has deprecated it`,
	} {
		if !strings.Contains(text, want) {
			t.Errorf("%s: the output lacks %s", what, want)
		}
	}
}

func TestOneRunNamesEveryProblemWithItsRemedy(t *testing.T) {
	t.Parallel()
	contract := withRuleFields(t,
		"a: {type: integer, nullable: true, multipleOf: 5}",
		"b: {anyOf: [{type: string}, {type: integer}]}",
		"c: {type: object, nullable: true, minProperties: 1, properties: {d: {type: string, format: byte}}}",
	)
	_, err := generator.Generate(t.Context(), []byte(contract), []byte(clitest.ProjectFile(t, "generator_config.yml")))
	for _, want := range []string{
		"CredentialRule.a: cannot map multipleOf here; remove it",
		"CredentialRule.b: cannot map anyOf here; write oneOf",
		"CredentialRule.c: cannot map minProperties here; remove it",
		"CredentialRule.c.d: cannot map binary data; remove the format",
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

// sortedWords makes up for the files coming in any order.
func sortedWords(text string) []string { return slices.Sorted(strings.FieldsSeq(text)) }
