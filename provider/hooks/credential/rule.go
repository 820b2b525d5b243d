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

// knownPurposes is by provider and method. Plugins add others, and no route lists them, so it can only warn.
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
		validatePurpose(c, rule)
	}
}

// compareWithSecret passes over what a secret does not report: all of it if it is not found, and an older one's method.
func (r Rule) compareWithSecret(ctx context.Context, c *lifecycle.Change, rule views.NetworkCredentialRule) {
	secret, _ := r.Secrets.Find(ctx, c.Store, rule.SecretID().Value())
	argument, held := rule.CredentialProvider(), secret.CredentialProvider().Value()
	if !argument.IsKnown() || argument.Value() == held {
		argument, held = rule.AuthMethod(), secret.AuthMethod().Value()
	}
	if written := argument.Value(); written != "" && held != "" && written != held {
		c.Diags.AddAttributeWarning(argument.At(), fmt.Sprintf("%s of %s is not its secret's", argument.Name(), c.Subject(c.Planned)), fmt.Sprintf(
			"The rule says %q, and secret %q has %q. ServiceRadar does not compare them, so whatever uses the rule gets material of the wrong kind. Write %s = %q, or name another secret.",
			written, secret.Name().Value(), held, argument.Name(), held))
	}
}

func validatePurpose(c *lifecycle.Change, rule views.NetworkCredentialRule) {
	provider, purpose := rule.CredentialProvider().Value(), rule.Purpose().Value()
	byMethod, known := knownPurposes[provider]
	purposes := byMethod[rule.AuthMethod().Value()]
	if purposes == nil {
		for _, some := range byMethod {
			purposes = append(purposes, some...)
		}
	}
	if !known || purpose == "" || slices.Contains(purposes, purpose) {
		return
	}
	remedy := `Write "` + strings.Join(slices.Compact(spelling.Nearest(purpose, purposes, len(purposes))), `" or "`) + `".`
	if provider == AWX {
		remedy = "Controllers name their AWX secret directly, so it needs no rule."
	}
	c.Diags.AddAttributeWarning(rule.Purpose().At(), fmt.Sprintf("Unknown purpose %q in %s", purpose, c.Subject(c.Planned)),
		fmt.Sprintf("ServiceRadar stores the rule, but nothing known asks for this %s credential with that purpose, so the rule is never used. %s", provider, remedy))
}
