package generator_test

import (
	_ "embed"
	"strings"
	"testing"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/codegen/generator"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/clitest"
	"github.com/serviceradar/terraform-provider-serviceradar/openapi"
)

var (
	//go:embed testdata/contract.yaml
	probeContract string
	//go:embed testdata/config.yml
	probeConfig string
)

// generated returns all that the generator writes, with each run of white space as one space.
func generated(t *testing.T, contract, config string) string {
	t.Helper()
	files, err := generator.Generate(t.Context(), []byte(contract), []byte(config))
	if err != nil {
		t.Fatal(err)
	}
	var words []string
	for _, content := range files {
		words = append(words, strings.Fields(string(content))...)
	}
	return strings.Join(words, " ")
}

func TestEachShapeIsMapped(t *testing.T) {
	t.Parallel()
	text := generated(t, probeContract, probeConfig)
	for shape, want := range map[string]string{
		"slug":               `Path: "/probes", Key: "slug",`,
		"singleton":          `Path: "/settings", Key: "",`,
		"derived ID":         `{Name: "id", Type: types.StringType, Mode: "computed"}`,
		"envelope":           `family.Envelope{InData: true, Rows: "data"}`,
		"partial rows":       `&family.PartialRows{Lacks: []string{"history"}}`,
		"POST that reads":    `List: &family.Operation{ Permission: "", ReadOnly: true,`,
		"filters in a body":  `family.Body{Names: []string{"slug"}, Limit: "limit"}`,
		"key in the route":   `client.UpdateProbeWithBody(ctx, call.ID, "application/json",`,
		"filled at creation": `{Name: "slug", Field: "slug", Type: types.StringType, Mode: "left alone", Limits: family.Limits{NotBlank: true}, ServerFilled: true, Replaces: true`,
		"overridden default": `Default: types.Int64Value(60), Limits: family.Limits{Minimum: new(float64(30))}, ServerDefault: types.Int64Value(300)`,
		"completed default":  `map[string]attr.Value{"every": types.Int64Value(60), "jitter": types.Float64Value(0.125)}`,
		"hoisted member":     `Fields: []family.Attribute{ {Name: "id", Field: "id", Type: types.StringType, Mode: "required"`,
		"unwrapped variant":  `Variant: true, Content: "config"}`,
		"strict argument":    `Tag: "kind"}, Strict: true`,
		"open value":         `family.Limits{Maximum: new(float64(65535)), Accepts: []string{"integer", "string"}}`,
		"verbatim text":      `{Name: "body", Field: "body", Type: types.StringType, Mode: "cleared", Limits: family.Limits{Verbatim: true}}`,
		"JSON in a list":     `Element: &family.Attribute{Type: types.StringType, Mode: "required", Limits: family.Limits{NotBlank: true, Format: "json-object"}}`,
		"map of lists":       `family.Limits{Each: &family.Limits{NotBlank: true, MaxItems: 2}}`,
		"nested view":        `func (v Probe) Nodes() family.List[`,
		"nested description": "At least 30. Defaults to `60`.",
		"plain object":       `"name": "rollup", "object": {`,
	} {
		if !strings.Contains(text, want) {
			t.Errorf("%s: the output lacks %s", shape, want)
		}
	}
}

func TestWithoutAnUpdateEveryArgumentReplaces(t *testing.T) {
	t.Parallel()
	config := replaced(t, replaced(t, probeConfig, ", update: updateProbe", ""), "put_merges: true", "")
	const want = `{Name: "x", Field: "x", Type: types.Float64Type, Mode: "cleared", Replaces: true}`
	if !strings.Contains(generated(t, probeContract, config), want) || strings.Contains(generated(t, probeContract, probeConfig), want) {
		t.Errorf("want %s without an update, and only then", want)
	}
}

func TestNothingInAContractIsDropped(t *testing.T) {
	t.Parallel()
	const member, parameter = "seconds: {type: integer}", "{name: slug, in: path, required: true, schema: {type: string}}"
	for _, c := range [][3]string{
		{member, "seconds: {type: integer, multipleOf: 5}", "Wait.seconds: cannot map multipleOf"},
		{member, "seconds: {type: integer, minLength: 5}", "Wait.seconds: cannot map minLength"},
		{member, "seconds: {type: integer, multipleOf: 5}", "Wait.seconds: cannot map multipleOf"},
		{member, "seconds: {type: string, writeOnly: true}", "Wait.seconds: cannot map a writeOnly field"},
		{member, `seconds: {$ref: "#/components/schemas/Node"}`, "cannot map a schema that holds itself"},
		{member, "Seconds: {type: integer}", `Wait.Seconds: "Seconds" cannot be the name`},
		{"properties: {x: {type: number}}", "minProperties: 1, properties: {x: {type: number}}", "Probe.places[]: cannot map minProperties"},
		{"properties: {a: {type: string}}", "properties: {a: {type: string, default: b}}", "ProbeCreate.pairs[]: cannot map a set of objects"},
		{"items: {type: object}}", "items: {type: object, additionalProperties: true, required: [a]}}", "ProbeCreate.rules[]: cannot check the properties"},
		{"items: {type: object}}", "items: {type: object, nullable: true}}", "ProbeCreate.rules[]: cannot map elements that may be null"},
		{"maxItems: 2, items: {type: string}", "items: {type: string}, maxLength: 9", "Probe.groups[]: cannot map maxLength"},
		{"{type: integer, maximum: 65535}", "{type: object}", "Connect.config.port: cannot map oneOf without a discriminator"},
		{"Output: {type: object, required: [id, kind], properties: *node-fields}", "Output: {type: object}", "Output: cannot map a variant"},
		{"x-read-only: true", "", "searchProbes: must be a GET, or a POST with `x-read-only: true`"},
		{"limit: {type: integer, maximum: 50}", "mode: {type: string}", "searchProbes.mode: cannot map a parameter"},
		{"limit: {type: integer, maximum: 50}", "cursor: {type: string}", "searchProbes: a next_cursor in the answer goes together"},
		{"{data: {type: array", "{total: {type: integer}, data: {type: array", "searchProbes.total: cannot map this member of an envelope"},
		{parameter, parameter + ", {name: X-Tenant, in: header, schema: {type: string}}", "getProbe.X-Tenant: cannot map a parameter"},
		{"{slug}:\n    parameters: [{name: slug", "{probe}:\n    parameters: [{name: probe", "getProbe.probe: cannot tell which attribute"},
		{"/probes:\n", "/{site}/probes:\n    parameters: [{name: site, in: path, required: true, schema: {type: string}}]\n", "createProbe.site: cannot map a path parameter"},
		{"properties: &probe-fields", "required: [rules]\n      properties: &probe-fields", "ProbeUpdate.rules: cannot map a field that an update requires"},
	} {
		stops(t, replaced(t, probeContract, c[0], c[1]), probeConfig, c[2])
	}
}

func TestASettingThatDoesNotFitItsShapeIsNamed(t *testing.T) {
	t.Parallel()
	for _, c := range [][3]string{
		{"put_merges: true", "", "updateProbe: an update sends only what changed"},
		{"put_merges: true", "put_merges: true\n    omit_envelope: [total]", `omit_envelope: no envelope has an unmapped member "total"`},
		{"slug: {server_filled: true}", "", "ProbeCreate.slug: is optional and has no default, yet answers always hold it"},
		{"confirm: {omit: true}", "", "ProbeCreate.confirm: cannot map a field that is never returned"},
		{"nodes.id: {optional: true}", "nodes.id: {omit: true}", "fields.nodes.id.omit: the API requires the field"},
		{"nodes.id: {optional: true}", "nodes.id: {server_filled: true}", "fields.nodes.id.server_filled: the field is not an optional argument"},
		{"nodes.id: {optional: true}", "nodes.wait: {set: true}", "fields.nodes.wait: a variant takes only"},
		{"inputs.handle: {server_filled: true}", "inputs.handle: {left_alone: true}", "fields.inputs.handle.left_alone: an object is sent whole"},
		{"inputs.handle: {server_filled: true}", "inputs.handle: {optional: true}", "fields.inputs.handle.optional: the API does not require"},
		{"nodes.connect.body", "nodes.connect.config.body", "fields.nodes.connect.config.body: Probe has no such field"},
		{"nodes.connect.body", "nodes.wait.seconds", "fields.nodes.wait.seconds.verbatim: the field holds no writable text"},
		{"default: 60", "default: 5", "fields.schedule.every.default: does not fit ProbeCreate.schedule.every"},
		{"lacks: [history]", "lacks: [slug]", `partial_rows.lacks: a row is of no use without "slug"`},
		{"noun: settings", "noun: settings\n    plural: all_settings", "families.settings: a singleton has no plural"},
	} {
		stops(t, probeContract, replaced(t, probeConfig, c[0], c[1]), c[2])
	}
}

func TestRenamingAnAttributeRenamesItsView(t *testing.T) {
	t.Parallel()
	const getter = " RoleProfile) Permissions() "
	config := clitest.ProjectFile(t, "generator_config.yml")
	renamed := generated(t, string(openapi.Contract), replaced(t, config, "permissions: {set: true", "permissions: {name: grants, set: true"))
	if !strings.Contains(generated(t, string(openapi.Contract), config), getter) || strings.Contains(renamed, getter) ||
		!strings.Contains(renamed, " RoleProfile) Grants() ") {
		t.Error("the view that hooks use does not follow the attribute's name")
	}
}
