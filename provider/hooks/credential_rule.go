package hooks

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/families"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/spelling"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/hooks/agent"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/lifecycle"
)

const awxProvider = "awx"

// knownPurposes is by provider and method. Plugins add others, and no route lists them, so it can only warn.
var knownPurposes = map[string]map[string][]string{
	// No AWX rule is needed, but ServiceRadar's own Terraform example declares one with this purpose.
	awxProvider: {"bearer_token": {"automation_execution"}},
	"snmp":      {"community": {"snmp_monitoring"}, "v3": {"snmp_monitoring"}},
	"proxmox":   {"proxmox_api_token": {"inventory_enrichment", "console_access"}, "ssh_private_key": {"console_access"}},
}

var credentialRuleFields = families.NetworkCredentialRuleFields

type credentialRuleHook struct{ lifecycle.Base }

// Review warns of a rule that ServiceRadar stores and never hands a credential out by.
func (credentialRuleHook) Review(ctx context.Context, c *lifecycle.Change) {
	rule := credentialRuleFields
	if c.Sets(rule.ScopeType.Name(), rule.ScopeValue.Name()) && rule.ScopeType.Canonical(c.Planned).ValueString() == "agent" {
		agent.WarnUnlessEnrolled(ctx, c, rule.ScopeValue.Path(), rule.ScopeValue.Canonical(c.Planned).ValueString())
	}
	provider, method := rule.CredentialProvider.Canonical(c.Planned).ValueString(), rule.AuthMethod.Canonical(c.Planned).ValueString()
	if c.Sets(rule.CredentialProvider.Name(), rule.AuthMethod.Name(), rule.SecretId.Name()) {
		compareWithSecret(ctx, c, provider, method)
	}
	if c.Sets(rule.CredentialProvider.Name(), rule.AuthMethod.Name(), rule.Purpose.Name()) {
		checkPurpose(c, provider, method)
	}
}

func compareWithSecret(ctx context.Context, c *lifecycle.Change, provider, method string) {
	rule := credentialRuleFields
	secret, found := findSecret(ctx, c.Store, rule.SecretId.Canonical(c.Planned).ValueString())
	if !found {
		return
	}
	argument, written, held := rule.CredentialProvider, provider, secret.provider
	if written == "" || written == held {
		argument, written, held = rule.AuthMethod, method, secret.method
	}
	if written != "" && held != "" && written != held {
		c.Diags.AddAttributeWarning(argument.Path(), fmt.Sprintf("%s of %s is not its secret's", argument.Name(), c.Subject(c.Planned)), fmt.Sprintf(
			"The rule says %q, and secret %q has %q. ServiceRadar does not compare them, so whatever uses the rule gets material of the wrong kind. Write %s = %q, or name another secret.",
			written, secret.name, held, argument.Name(), held))
	}
}

func checkPurpose(c *lifecycle.Change, provider, method string) {
	argument := credentialRuleFields.Purpose
	purpose := argument.Canonical(c.Planned).ValueString()
	byMethod, known := knownPurposes[provider]
	purposes := byMethod[method]
	if purposes == nil {
		for _, some := range byMethod {
			purposes = append(purposes, some...)
		}
	}
	if !known || purpose == "" || slices.Contains(purposes, purpose) {
		return
	}
	remedy := `Write "` + strings.Join(slices.Compact(spelling.Nearest(purpose, purposes, len(purposes))), `" or "`) + `".`
	if provider == awxProvider {
		remedy = "Controllers name their AWX secret directly, so it needs no rule."
	}
	c.Diags.AddAttributeWarning(argument.Path(), fmt.Sprintf("Unknown purpose %q in %s", purpose, c.Subject(c.Planned)),
		fmt.Sprintf("ServiceRadar stores the rule, but nothing known asks for this %s credential with that purpose, so the rule is never used. %s", provider, remedy))
}
