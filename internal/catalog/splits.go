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
	var (
		assignmentPackage = views.PluginAssignmentOf(nil).PluginPackageID().Name()
		assignmentAgent   = views.PluginAssignmentOf(nil).AgentUID().Name()
		controllerAgent   = views.AnsibleControllerOf(nil).AgentID().Name()
		ruleScope         = views.NetworkCredentialRuleOf(nil).ScopeValue().Name()
		ruleProvider      = views.NetworkCredentialRuleOf(nil).CredentialProvider().Name()
		secretProvider    = views.NetworkCredentialSecretOf(nil).CredentialProvider().Name()

		agentsOfAssignments = valuesIn(families.PluginAssignment, assignmentAgent)
		agentsOfControllers = valuesIn(families.AnsibleController, controllerAgent)
		scopesOfRules       = valuesIn(families.NetworkCredentialRule, ruleScope)
		providersOfRules    = valuesIn(families.NetworkCredentialRule, ruleProvider)
		providersOfSecrets  = valuesIn(families.NetworkCredentialSecret, secretProvider)
	)
	return map[*family.Family][]remote.Split{
		families.PluginAssignment: {
			{Filter: assignmentPackage, Every: packageIDs},
			{Filter: assignmentAgent, Every: agentUIDs, Hints: []remote.Source{agentsOfControllers, scopesOfRules}},
		},
		families.AnsibleController: {
			{Filter: controllerAgent, Hints: []remote.Source{agentUIDs, agentsOfAssignments, scopesOfRules}},
		},
		families.NetworkCredentialRule: {
			{Filter: ruleScope, Hints: []remote.Source{agentScopes, agentsOfAssignments, agentsOfControllers}},
			{Filter: ruleProvider, Hints: []remote.Source{providersOfSecrets}},
		},
		families.NetworkCredentialSecret: {
			{Filter: secretProvider, Hints: []remote.Source{providersOfRules}},
		},
	}
}

func packageIDs(ctx context.Context, s *remote.Store, filters family.Record) (ids []string, err error) {
	packages, err := Packages(ctx, s, views.PluginAssignmentOf(filters).PluginID().Value())
	if err != nil {
		return nil, err
	}
	for _, found := range packages {
		ids = append(ids, found.ID().Value())
	}
	return ids, nil
}

func agentUIDs(ctx context.Context, s *remote.Store, _ family.Record) (uids []string, err error) {
	agents, err := Agents(ctx, s)
	for _, agent := range agents {
		uids = append(uids, agent.UID().Value())
	}
	return uids, err
}

// agentScopes lists every agent, with its gateway and its partition.
func agentScopes(ctx context.Context, s *remote.Store, _ family.Record) (scopes []string, err error) {
	agents, err := Agents(ctx, s)
	for _, agent := range agents {
		scopes = append(scopes, agent.UID().Value(), agent.GatewayID().Value(), agent.Partition().Value())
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
