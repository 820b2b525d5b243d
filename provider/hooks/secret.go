package hooks

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/remote"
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

func reviewSecret(_ context.Context, _ *remote.Store, change Change) (diags diag.Diagnostics) {
	provider := strings.TrimSpace(change.Planned.Text("credential_provider"))
	method := strings.TrimSpace(change.Planned.Text("auth_method"))
	keys, known := knownMethods[[2]string{provider, method}]
	lower := [2]string{strings.ToLower(provider), strings.ToLower(method)}
	if _, miscased := knownMethods[lower]; miscased && !known && change.Prior == nil {
		diags.AddAttributeWarning(path.Root("credential_provider"), fmt.Sprintf("Letter case in secret %q", change.Planned.Text("name")),
			fmt.Sprintf("ServiceRadar knows the provider %q with the method %q, in lower case, and is likely to refuse another spelling.", lower[0], lower[1]))
	}
	if !known || change.MaterialKeys == nil {
		return diags
	}
	takes := fmt.Sprintf("%s with %s takes %s", provider, method, strings.Join(keys.required, ", "))
	if len(keys.optional) > 0 {
		takes += ", and optionally " + strings.Join(keys.optional, ", ")
	}
	warn := func(problem, key string) {
		diags.AddAttributeWarning(path.Root("values_wo"), fmt.Sprintf("%s key %q in the material of secret %q", problem, key, change.Planned.Text("name")),
			takes+". The material is sent as it is, and the server has the last word.")
	}
	for _, key := range keys.required {
		if !slices.Contains(change.MaterialKeys, key) {
			warn("Missing", key)
		}
	}
	for _, key := range change.MaterialKeys {
		if !slices.Contains(keys.required, key) && !slices.Contains(keys.optional, key) {
			warn("Unexpected", key)
		}
	}
	return diags
}
