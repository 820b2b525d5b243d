package hooks

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"github.com/hashicorp/terraform-plugin-framework/path"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/api"
	"github.com/serviceradar/terraform-provider-serviceradar/gen/families"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/remote"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/spelling"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/lifecycle"
)

// attemptOnce keeps a listing's failure for the run as it does its rows: listing takes a permission that writing does
// not, so an account without it would be refused once for every object.
func attemptOnce[T any](store *remote.Store, key string, list func() ([]T, error)) ([]T, error) {
	attempt, _ := remote.Cached(store, key, func() (func() ([]T, error), error) { return sync.OnceValues(list), nil })
	return attempt()
}

// listOnce makes a listing that only feeds warnings. A guard needs the error, and calls attemptOnce.
func listOnce[T any](store *remote.Store, key string, list func() ([]T, error)) (rows []T, listed bool) {
	rows, err := attemptOnce(store, key, list)
	return rows, err == nil
}

// enrolledAgents returns the agents that did come beside a *remote.CapError.
func enrolledAgents(ctx context.Context, store *remote.Store) ([]api.Agent, error) {
	return attemptOnce(store, "agents", func() ([]api.Agent, error) { return firstAgents(ctx, store) })
}

// warnOfUnknownAgent warns unless an agent is enrolled. It passes over "", which is how an unknown value reads.
// Call it only for a value that the plan sets, so that a plan without changes lists nothing.
func warnOfUnknownAgent(ctx context.Context, c *lifecycle.Change, at path.Path, uid string) {
	// Terraform plans each object again during the apply. The plan has warned already, so a write stays one request.
	if uid == "" || c.Store.HasWritten() {
		return
	}
	agents, err := enrolledAgents(ctx, c.Store)
	if err != nil || slices.ContainsFunc(agents, func(agent api.Agent) bool { return agent.Uid == uid }) {
		return
	}
	c.Diags.AddAttributeWarning(at, fmt.Sprintf("Agent %q of %s is not enrolled", uid, c.Subject(c.Planned)),
		"ServiceRadar accepts any agent ID, and does nothing for this one until an agent enrolls under it. "+nearestAgent(uid, agents))
}

func nearestAgent(uid string, agents []api.Agent) string {
	if len(agents) == 0 {
		return "No agent is enrolled yet."
	}
	uids := make([]string, len(agents))
	for i, agent := range agents {
		if uids[i] = agent.Uid; agent.Name.GetOrEmpty() == uid {
			return fmt.Sprintf("That is the name of an agent: write its ID, %q.", agent.Uid)
		}
	}
	return fmt.Sprintf("The nearest enrolled agent is %q; the serviceradar_agents data source lists them all.", spelling.Nearest(uid, uids, 1)[0])
}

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
	secrets, _ := listOnce(store, "secrets", func() ([]family.Record, error) { return store.List(ctx, families.NetworkCredentialSecret, nil) })
	i := slices.IndexFunc(secrets, func(row family.Record) bool { return row.Text(family.ID) == id })
	if i < 0 {
		return secretSummary{}, false
	}
	return summarizeSecret(secrets[i]), true
}
