package clitest

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
)

// The addresses of the blocks that the functions below write with the label "test".
const (
	SecretAddress     = "serviceradar_network_credential_secret.test"
	RuleAddress       = "serviceradar_network_credential_rule.test"
	ControllerAddress = "serviceradar_ansible_controller.test"
	RepositoryAddress = "serviceradar_ansible_repository.test"
)

// Secret writes a valid secret, named after its label. Each line adds an argument or a block, or replaces the
// argument of the same name.
func Secret(label string, lines ...string) string {
	return Block("network_credential_secret", label, append([]string{
		fmt.Sprintf("name = %q", label), `credential_provider = "awx"`, `auth_method = "bearer_token"`,
		`values_wo = { api_token = "first-material" }`, `values_version = 1`,
	}, lines...)...)
}

// Rule is like Secret. It refers to the secret "test".
func Rule(label string, lines ...string) string {
	return Block("network_credential_rule", label, append([]string{
		fmt.Sprintf("name = %q", label), `credential_provider = "awx"`, `auth_method = "bearer_token"`, `purpose = "automation_execution"`,
		`target_query = "in:devices"`, `scope_type = "agent"`, `scope_value = "edge-1"`, "secret_id = " + SecretAddress + ".id",
	}, lines...)...)
}

// Controller is like Rule.
func Controller(label string, lines ...string) string {
	return Block("ansible_controller", label, append([]string{
		fmt.Sprintf("name = %q", label), `base_url = "https://awx.example.com"`, `agent_id = "edge-1"`,
		"sync_credential_secret_id = " + SecretAddress + ".id",
	}, lines...)...)
}

// Repository is like Secret.
func Repository(label string, lines ...string) string {
	return Block("ansible_repository", label, append([]string{
		fmt.Sprintf("name = %q", label), fmt.Sprintf(`git_url = "https://git.example.com/%s.git"`, label),
	}, lines...)...)
}

// AlertRule is like Secret, and has no finding.
func AlertRule(label string, lines ...string) string {
	return Block("alert_rule", label, append([]string{fmt.Sprintf("name = %q", label), `signal = "event"`, soundMatch}, lines...)...)
}

// EventRule is like AlertRule.
func EventRule(label string, lines ...string) string {
	return Block("event_rule", label, append([]string{fmt.Sprintf("name = %q", label), soundMatch}, lines...)...)
}

const soundMatch = `match = jsonencode({ service_name = "lab" })`

// Environment is one object of each of the first four families, all labelled "test", each with the given lines.
func Environment(lines ...string) string {
	return Secret("test", lines...) + Rule("test", lines...) + Controller("test", lines...) + Repository("test", lines...)
}

var firstWord = regexp.MustCompile(`\w+`)

// Block writes a resource of any family. Of the lines that start with the same word, the last counts.
func Block(familyName, label string, lines ...string) string {
	byName := map[string]string{}
	for _, line := range lines {
		byName[firstWord.FindString(line)] = line
	}
	return fmt.Sprintf("resource \"serviceradar_%s\" %q {\n%s\n}\n", familyName, label, strings.Join(slices.Sorted(maps.Values(byName)), "\n"))
}
