// Package credential checks network credential secrets, and the rules that hand them out.
package credential

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/families"
	"github.com/serviceradar/terraform-provider-serviceradar/gen/views"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/remote"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/lifecycle"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/overlay/secret"
)

// method is a credential provider's way to authenticate.
type method struct{ provider, name string }

// materialKeys are the keys that a method's material takes.
type materialKeys struct{ required, optional []string }

// knownMethods lists the methods that ServiceRadar ships. Plugins add others, and no route lists them, so a mismatch
// gets only a warning.
var knownMethods = map[method]materialKeys{
	{"awx", "bearer_token"}: {required: []string{"api_token"}},
	{"snmp", "community"}:   {required: []string{"community"}, optional: []string{"version"}},
	{"snmp", "v3"}: {
		required: []string{"username", "auth_password"},
		optional: []string{"security_level", "auth_protocol", "priv_protocol", "priv_password"},
	},
	{"proxmox", "proxmox_api_token"}: {required: []string{"user", "realm", "token_id", "token_secret"}},
	{"proxmox", "ssh_private_key"}:   {required: []string{"username", "private_key"}, optional: []string{"passphrase"}},
	{"vulncheck", "api_token"}:       {required: []string{"api_token"}},
}

// Secrets is the overlay of a secret. Rules and controllers ask it about the secrets that they name.
type Secrets struct {
	lifecycle.Base
	seen sync.Map // the record of each secret that the run has read or written, by ID
}

// Plan keeps the empty auth_method of an older secret, which does not report it, so that no value replaces the secret.
func (*Secrets) Plan(_ context.Context, c *lifecycle.Change) {
	prior := views.NetworkCredentialSecretOf(c.Prior).AuthMethod()
	if c.Updates() && prior.IsNull() {
		views.NetworkCredentialSecretOf(c.Planned).SetAuthMethod(prior.Raw())
	}
}

// Observed remembers a secret, so that the rules and controllers that refer to it need no request for it.
func (s *Secrets) Observed(_ context.Context, _ *lifecycle.Change, seen lifecycle.Observation) {
	s.seen.Store(seen.Object.Text(family.ID), maps.Clone(seen.Object))
}

// Review checks the method, and compares the keys of the material with those that the method is known to take.
func (*Secrets) Review(_ context.Context, c *lifecycle.Change) {
	planned := views.NetworkCredentialSecretOf(c.Planned)
	if c.Creates() && planned.AuthMethod().IsNull() {
		c.Diags.AddAttributeError(planned.AuthMethod().At(), "Invalid value for "+planned.AuthMethod().Name(),
			"The value may be empty only for an imported secret that does not report it. A create needs it.")
	}
	m := method{provider: planned.CredentialProvider().Value(), name: planned.AuthMethod().Value()}
	if _, known := knownMethods[m]; known {
		warnOfKeys(c, planned, m)
	} else if c.Creates() {
		warnOfLetterCase(c, planned, m)
	}
}

// warnOfLetterCase warns of an unknown method that is known in lower case.
func warnOfLetterCase(c *lifecycle.Change, planned views.NetworkCredentialSecret, m method) {
	lower := method{provider: strings.ToLower(m.provider), name: strings.ToLower(m.name)}
	if _, known := knownMethods[lower]; !known {
		return
	}
	c.Diags.AddAttributeWarning(planned.CredentialProvider().At(), fmt.Sprintf("Letter case in secret %q", planned.Name().Value()),
		fmt.Sprintf("ServiceRadar knows the provider %q with the method %q, in lower case, and is likely to refuse another spelling.",
			lower.provider, lower.name))
}

// warnOfKeys warns of each key that the material lacks, and of each that the method does not take.
func warnOfKeys(c *lifecycle.Change, planned views.NetworkCredentialSecret, m method) {
	sent := secret.Keys(c)
	if sent == nil {
		return
	}
	keys := knownMethods[m]
	takes := fmt.Sprintf("%s with %s takes %s", m.provider, m.name, strings.Join(keys.required, ", "))
	if len(keys.optional) > 0 {
		takes += ", and optionally " + strings.Join(keys.optional, ", ")
	}
	warn := func(problem, key string) {
		c.Diags.AddAttributeWarning(planned.ValuesWo().At(),
			fmt.Sprintf("%s key %q in the material of secret %q", problem, key, planned.Name().Value()),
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

// Find returns the secret with an ID. It is for warnings only: it finds nothing for an ID that is not known yet,
// or if secrets cannot be listed.
func (s *Secrets) Find(ctx context.Context, store *remote.Store, id string) (_ views.NetworkCredentialSecret, found bool) {
	stored, _ := s.seen.Load(id)
	object, found := stored.(family.Record)
	if !found && id != "" {
		rows, _ := store.ListAtStart(ctx, families.NetworkCredentialSecret)
		i := slices.IndexFunc(rows, func(row family.Record) bool { return row.Text(family.ID) == id })
		if i >= 0 {
			object = rows[i]
		}
	}
	return views.NetworkCredentialSecretOf(object), object != nil
}
