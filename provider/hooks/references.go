package hooks

import (
	"context"
	"slices"
	"sync"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/families"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/remote"
)

// secretSummary is what a reference to a secret is checked against. An older secret has no method.
type secretSummary struct{ id, name, provider, method string }

func summarizeSecret(object family.Record) secretSummary {
	return secretSummary{
		object.Text(family.ID), secretFields.Name.In(object).ValueString(),
		secretFields.CredentialProvider.In(object).ValueString(), secretFields.AuthMethod.In(object).ValueString(),
	}
}

// seenSecrets holds a secretSummary, by ID, for each secret that the run has read or written.
func seenSecrets(store *remote.Store) *sync.Map {
	seen, _ := remote.Cached(store, "seen secrets", func() (*sync.Map, error) { return &sync.Map{}, nil })
	return seen
}

// findSecret finds nothing for an ID that is not known yet. Terraform plans again during the apply, when it is.
func findSecret(ctx context.Context, store *remote.Store, id string) (secretSummary, bool) {
	if id == "" {
		return secretSummary{}, false
	}
	stored, _ := seenSecrets(store).Load(id)
	if seen, found := stored.(secretSummary); found {
		return seen, true
	}
	secrets, _ := store.ListOnce(ctx, families.NetworkCredentialSecret) // it only feeds warnings, and takes a permission that writing does not
	i := slices.IndexFunc(secrets, func(row family.Record) bool { return row.Text(family.ID) == id })
	if i < 0 {
		return secretSummary{}, false
	}
	return summarizeSecret(secrets[i]), true
}
