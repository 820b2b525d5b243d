package catalog

import (
	"context"
	"errors"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/families"
	"github.com/serviceradar/terraform-provider-serviceradar/gen/views"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/remote"
)

// Splits is remote.Store.Splits. A rule or a controller can name an agent that never enrolled, so the agents are a
// complete set only for assignments.
func Splits() map[*family.Family][]remote.Split {
	assignments, controllers := families.PluginAssignment, families.AnsibleController
	rules, secrets := families.NetworkCredentialRule, families.NetworkCredentialSecret
	assignment, rule := views.PluginAssignmentOf(nil), views.NetworkCredentialRuleOf(nil)
	agentUID, agentID, scope := assignment.AgentUID().Name(), views.AnsibleControllerOf(nil).AgentID().Name(), rule.ScopeValue().Name()
	ruleProvider, secretProvider := rule.CredentialProvider().Name(), views.NetworkCredentialSecretOf(nil).CredentialProvider().Name()
	return map[*family.Family][]remote.Split{
		assignments: {
			{Filter: assignment.PluginPackageID().Name(), Every: packageIDs},
			{Filter: agentUID, Every: agentUIDs, Hints: []remote.Source{valuesIn(controllers, agentID), valuesIn(rules, scope)}},
		},
		controllers: {
			{Filter: agentID, Hints: []remote.Source{agentUIDs, valuesIn(assignments, agentUID), valuesIn(rules, scope)}},
		},
		rules: {
			{Filter: scope, Hints: []remote.Source{agentScopes, valuesIn(assignments, agentUID), valuesIn(controllers, agentID)}},
			{Filter: ruleProvider, Hints: []remote.Source{valuesIn(secrets, secretProvider)}},
		},
		secrets: {
			{Filter: secretProvider, Hints: []remote.Source{valuesIn(rules, ruleProvider)}},
		},
	}
}

func packageIDs(ctx context.Context, s *remote.Store, filters family.Record) (ids []string, err error) {
	packages, err := Packages(ctx, s, views.PluginAssignmentOf(filters).PluginID().Value(), "")
	if err != nil {
		return nil, err
	}
	for _, found := range packages {
		ids = append(ids, found.Id)
	}
	return ids, nil
}

func agentUIDs(ctx context.Context, s *remote.Store, _ family.Record) (uids []string, err error) {
	agents, err := Agents(ctx, s)
	for _, agent := range agents {
		uids = append(uids, agent.Uid)
	}
	return uids, err
}

// agentScopes lists every agent, with its gateway and its partition.
func agentScopes(ctx context.Context, s *remote.Store, _ family.Record) (scopes []string, err error) {
	agents, err := Agents(ctx, s)
	for _, agent := range agents {
		scopes = append(scopes, agent.Uid, agent.GatewayId.GetOrEmpty(), agent.Partition.GetOrEmpty())
	}
	return scopes, err
}

// valuesIn lists what another family's objects hold in an attribute, as far as they can be listed.
func valuesIn(f *family.Family, attribute string) remote.Source {
	return func(ctx context.Context, s *remote.Store, _ family.Record) (values []string, err error) {
		rows, err := s.List(ctx, f, nil)
		if capped, ok := errors.AsType[*remote.CapError](err); ok {
			rows = capped.Seen
		}
		for _, row := range rows {
			values = append(values, row.Text(attribute))
		}
		return values, err
	}
}
