package credential

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/views"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/spelling"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/hooks/agent"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/lifecycle"
)

// AWX is the credential provider of the secrets that Ansible controllers use.
const AWX = "awx"

// knownPurposes lists purposes by provider and method. Plugins add others, and no route lists them, so an unknown
// purpose gets only a warning.
var knownPurposes = map[string]map[string][]string{
	// No AWX rule is needed, but ServiceRadar's own Terraform example declares one with this purpose.
	AWX:       {"bearer_token": {"automation_execution"}},
	"snmp":    {"community": {"snmp_monitoring"}, "v3": {"snmp_monitoring"}},
	"proxmox": {"proxmox_api_token": {"inventory_enrichment", "console_access"}, "ssh_private_key": {"console_access"}},
}

// Rule is the overlay of a credential rule.
type Rule struct {
	lifecycle.Base
	Secrets *Secrets
}

// Review warns of a rule that ServiceRadar stores and never hands a credential out by.
func (r Rule) Review(ctx context.Context, c *lifecycle.Change) {
	rule := views.NetworkCredentialRuleOf(c.Planned)
	if c.Touches(rule.ScopeType(), rule.ScopeValue()) && rule.ScopeType().Value() == "agent" {
		agent.WarnUnlessEnrolled(ctx, c, rule.ScopeValue().At(), rule.ScopeValue().Value())
	}
	if c.Touches(rule.CredentialProvider(), rule.AuthMethod(), rule.SecretID()) {
		r.compareWithSecret(ctx, c, rule)
	}
	if c.Touches(rule.CredentialProvider(), rule.AuthMethod(), rule.Purpose()) {
		warnOfUnknownPurpose(c, rule)
	}
}

// compareWithSecret warns of a provider, or else a method, that is not the secret's. It passes over what is not
// reported: all of a secret that is not found, and an older secret's method.
func (r Rule) compareWithSecret(ctx context.Context, c *lifecycle.Change, rule views.NetworkCredentialRule) {
	secret, _ := r.Secrets.Find(ctx, c.Store, rule.SecretID().Value())
	argument := rule.CredentialProvider()
	inSecret := secret.CredentialProvider().Value()
	if !argument.IsKnown() || argument.Value() == inSecret {
		argument = rule.AuthMethod()
		inSecret = secret.AuthMethod().Value()
	}
	inRule := argument.Value()
	if inRule == "" || inSecret == "" || inRule == inSecret {
		return
	}
	summary := fmt.Sprintf("%s of %s is not its secret's", argument.Name(), c.Subject(c.Planned))
	c.Diags.AddAttributeWarning(argument.At(), summary, fmt.Sprintf(
		"The rule says %q, and secret %q has %q. ServiceRadar does not compare them, "+
			"so whatever uses the rule gets material of the wrong kind. Write %s = %q, or name another secret.",
		inRule, secret.Name().Value(), inSecret, argument.Name(), inSecret))
}

func warnOfUnknownPurpose(c *lifecycle.Change, rule views.NetworkCredentialRule) {
	provider := rule.CredentialProvider().Value()
	purpose := rule.Purpose().Value()
	purposes := purposesOf(provider, rule.AuthMethod().Value())
	if len(purposes) == 0 || purpose == "" || slices.Contains(purposes, purpose) {
		return
	}
	nearest := slices.Compact(spelling.Nearest(purpose, purposes, len(purposes)))
	remedy := `Write "` + strings.Join(nearest, `" or "`) + `".`
	if provider == AWX {
		remedy = "Controllers name their AWX secret directly, so it needs no rule."
	}
	c.Diags.AddAttributeWarning(rule.Purpose().At(), fmt.Sprintf("Unknown purpose %q in %s", purpose, c.Subject(c.Planned)), fmt.Sprintf(
		"ServiceRadar stores the rule, but nothing known asks for this %s credential with that purpose, so the rule is never used. %s",
		provider, remedy))
}

// purposesOf returns a method's known purposes, or all of the provider's if the method is not known.
func purposesOf(provider, method string) []string {
	if purposes, ok := knownPurposes[provider][method]; ok {
		return purposes
	}
	var all []string
	for _, purposes := range knownPurposes[provider] {
		all = append(all, purposes...)
	}
	return all
}
