package generator_test

import (
	"bytes"
	"strings"
	"testing"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/codegen/generator"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/clitest"
	"github.com/serviceradar/terraform-provider-serviceradar/openapi"
)

func TestMain(m *testing.M) { clitest.Main(m) }

func replaced(t *testing.T, text, old, replacement string) string {
	t.Helper()
	if !strings.Contains(text, old) {
		t.Fatalf("there is no %q to replace", old)
	}
	return strings.Replace(text, old, replacement, 1)
}

// withRuleFields adds writable fields to credential rules.
func withRuleFields(t *testing.T, fields ...string) string {
	t.Helper()
	const anchor = "properties: &rule-fields\n"
	return replaced(t, string(openapi.Contract), anchor, anchor+"        "+strings.Join(fields, "\n        ")+"\n")
}

func TestOutputIsWhatIsCommitted(t *testing.T) {
	t.Parallel()
	config := clitest.ProjectFile(t, "generator_config.yml")
	for name, spelling := range map[string]*strings.Replacer{"as it is": strings.NewReplacer(), "with CRLF": strings.NewReplacer("\n", "\r\n")} {
		files, err := generator.Generate(t.Context(), []byte(spelling.Replace(string(openapi.Contract))), []byte(spelling.Replace(config)))
		if err != nil || len(files) == 0 {
			t.Fatalf("%s: %d files, %v", name, len(files), err)
		}
		for path, content := range files {
			if !bytes.Equal(content, []byte(clitest.ProjectFile(t, "gen/"+path))) {
				t.Errorf("%s: gen/%s differs; run go generate ./...", name, path)
			}
		}
	}
}

func stops(t *testing.T, contract, config, want string) {
	t.Helper()
	if _, err := generator.Generate(t.Context(), []byte(contract), []byte(config)); err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v, want an error with %q", err, want)
	}
}

func TestAShapeThatCannotBeMappedIsNamed(t *testing.T) {
	t.Parallel()
	config := clitest.ProjectFile(t, "generator_config.yml")
	for field, want := range map[string]string{
		"odd: {anyOf: [{type: string}, {type: integer}]}":       "CredentialRule.odd: cannot map anyOf",
		"odd: {type: number, nullable: true, enum: [1.5]}":      "CredentialRule.odd: cannot map enum",
		"odd: {type: integer, nullable: true, format: uint8}":   `CredentialRule.odd: cannot check the format "uint8"`,
		"odd: {type: string, nullable: true, format: password}": "CredentialRuleCreate.odd: is a password that answers return",
		"odd: {type: integer, nullable: true, multipleOf: 5}":   "CredentialRule.odd: cannot map multipleOf",
		"odd: {type: string, nullable: true, format: byte}":     "CredentialRule.odd: cannot map binary",
		"odd: {type: integer, writeOnly: true}":                 "CredentialRuleCreate.odd: cannot map a writeOnly field",
		"odd: {type: string, nullable: true, format: ipv4}":     `CredentialRuleCreate.odd: cannot check the format "ipv4"`,
		"odd: {type: string}":                                   "CredentialRuleUpdate.odd: cannot tell what leaving it out means",
		"count: {type: integer, nullable: true}":                `CredentialRule.count: "count" cannot be the name`,
		"credential_provider: {type: string, nullable: true}":   "two fields would be named credential_provider",
	} {
		stops(t, withRuleFields(t, field), config, want)
	}
}

func TestAConfigKeyThatMatchesNothingIsNamed(t *testing.T) {
	t.Parallel()
	config := clitest.ProjectFile(t, "generator_config.yml")
	for _, c := range [][3]string{
		{"allowed_ports: {set: true}", "allowed_port: {set: true}", "families.network_credential_rule.fields.allowed_port: CredentialRule has no such field"},
		{"allowed_ports: {set: true}", "allowed_ports: {sett: true}", "field sett not found"},
		{"allowed_ports: {set: true}", "priority: {set: true}", "fields.priority.set: the field is not an array"},
		{"read: getCredentialRule", "read: getRule", `families.network_credential_rule.operations.read: the contract has no operation "getRule"`},
		{"switch: enabled", "switch: active", `families.network_credential_rule.switch: there is no attribute "active"`},
		{"unique: [[name, credential_provider]]", "unique: [[name, provider]]", `families.network_credential_secret.unique: there is no attribute "provider"`},
		{"references: network_credential_secret", "references: secret", "fields.secret_id.references: there is no such family"},
		{"metadata.auth_method", "metadata.method", "fields.auth_method.reported_as"},
		{"marker: last_rotated_at", "marker: rotated_at", "material.marker"},
		{"attribute: credential_kind", "attribute: kind", "fields.public_fingerprint.shown_when"},
		{"one_of: [ssh_private_key,", "one_of: [sshkey,", `shown_when: credential_kind has no value "sshkey"`},
		{"switch: enabled", "switch: priority", `switch: "priority" is not of the type Boolean`},
		{": CheckRollup", ": Rollup", `views.declarative_check_status: the contract has no schema "Rollup"`},
		{"key: uid", "key: agent_id", `families.agent.key: there is no text attribute "agent_id"`},
		{"{list: listAgents}", "{list: listAgents, delete: deleteEdgeSite}", "families.agent.operations: a read-only family has a list"},
		{"omit_filters: [source_type]", "omit_filters: [source]", `omit_filters: listPluginPackages has no parameter "source"`},
	} {
		stops(t, string(openapi.Contract), replaced(t, config, c[0], c[1]), c[2])
	}
}
