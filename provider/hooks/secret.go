package hooks

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/families"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/lifecycle"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/overlay/secret"
)

type materialKeys struct{ required, optional []string }

// knownMethods is by provider and method. Plugins add others, and no route lists them, so it can only warn.
var knownMethods = map[[2]string]materialKeys{
	{"awx", "bearer_token"}:          {required: []string{"api_token"}},
	{"snmp", "community"}:            {[]string{"community"}, []string{"version"}},
	{"snmp", "v3"}:                   {[]string{"username", "auth_password"}, []string{"security_level", "auth_protocol", "priv_protocol", "priv_password"}},
	{"proxmox", "proxmox_api_token"}: {required: []string{"user", "realm", "token_id", "token_secret"}},
	{"proxmox", "ssh_private_key"}:   {[]string{"username", "private_key"}, []string{"passphrase"}},
	{"vulncheck", "api_token"}:       {required: []string{"api_token"}},
}

var secretFields = families.NetworkCredentialSecretFields

type secretHook struct{ lifecycle.Base }

// Plan keeps the empty auth_method of an older secret, which does not report it, so that no value replaces the secret.
func (secretHook) Plan(_ context.Context, c *lifecycle.Change) {
	if method := secretFields.AuthMethod; c.Updates() && method.In(c.Prior).ValueString() == "" {
		method.Set(c.Planned, method.In(c.Prior))
	}
}

// Observed spares the rules and controllers that refer to a secret a request for it.
func (secretHook) Observed(_ context.Context, c *lifecycle.Change, seen lifecycle.Observation) {
	seenSecrets(c.Store).Store(seen.Object.Text(family.ID), summarizeSecret(seen.Object))
}

// Review compares the keys of the material with those that the method is known to take.
func (secretHook) Review(_ context.Context, c *lifecycle.Change) {
	if c.Creates() && secretFields.AuthMethod.Canonical(c.Planned).IsNull() {
		c.Diags.AddAttributeError(secretFields.AuthMethod.Path(), "Invalid value for "+secretFields.AuthMethod.Name(),
			"The value may be empty only for an imported secret that does not report it. A create needs it.")
	}
	provider, method := secretFields.CredentialProvider.Canonical(c.Planned).ValueString(), secretFields.AuthMethod.Canonical(c.Planned).ValueString()
	name := secretFields.Name.In(c.Planned).ValueString()
	keys, known := knownMethods[[2]string{provider, method}]
	lower := [2]string{strings.ToLower(provider), strings.ToLower(method)}
	if _, miscased := knownMethods[lower]; miscased && !known && c.Creates() {
		c.Diags.AddAttributeWarning(secretFields.CredentialProvider.Path(), fmt.Sprintf("Letter case in secret %q", name),
			fmt.Sprintf("ServiceRadar knows the provider %q with the method %q, in lower case, and is likely to refuse another spelling.", lower[0], lower[1]))
	}
	sent := secret.Keys(c)
	if !known || sent == nil {
		return
	}
	takes := fmt.Sprintf("%s with %s takes %s", provider, method, strings.Join(keys.required, ", "))
	if len(keys.optional) > 0 {
		takes += ", and optionally " + strings.Join(keys.optional, ", ")
	}
	warn := func(problem, key string) {
		c.Diags.AddAttributeWarning(secretFields.ValuesWo.Path(), fmt.Sprintf("%s key %q in the material of secret %q", problem, key, name),
			takes+". The material is sent as it is, and the server has the last word.")
	}
	for _, key := range keys.required {
		if !slices.Contains(sent, key) {
			warn("Missing", key)
		}
	}
	for _, key := range sent {
		if !slices.Contains(keys.required, key) && !slices.Contains(keys.optional, key) {
			warn("Unexpected", key)
		}
	}
}
