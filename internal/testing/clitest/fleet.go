package clitest

import (
	"fmt"
	"strings"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/families"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/emulator"
	"github.com/serviceradar/terraform-provider-serviceradar/provider"
)

// Fleet is a large environment, spread evenly over the first four families. Any leading part of it is whole:
// each rule and controller refers to the secret just before it.
type Fleet []Member

// Member is one object of a Fleet.
type Member struct {
	Family    *family.Family
	ID, Label string

	block string
}

// NewFleet puts that many objects on a server.
func NewFleet(server *emulator.Server, size int) Fleet {
	fleet := make(Fleet, size)
	var secret Member
	for i := range fleet {
		label := fmt.Sprintf("object_%d", i/4)
		member, fields := Member{Label: label}, emulator.Object{}
		reference := families.NetworkCredentialSecret.TypeName() + "." + label + ".id"
		switch i % 4 {
		case 0:
			member.Family, member.block = families.NetworkCredentialSecret, Secret(label, "values_version = null")
			fields = emulator.Object{"provider": "awx", "auth_method": "bearer_token", "values": map[string]string{"api_token": label}}
		case 1:
			member.Family, member.block = families.NetworkCredentialRule, Rule(label, "secret_id = "+reference)
			fields = emulator.Object{
				"provider": "awx", "auth_method": "bearer_token", "purpose": "automation_execution", "target_query": "in:devices",
				"scope_type": "agent", "scope_value": "edge-1", "secret_id": secret.ID,
			}
		case 2:
			member.Family, member.block = families.AnsibleController, Controller(label, "sync_credential_secret_id = "+reference)
			fields = emulator.Object{"base_url": "https://awx.example.com", "agent_id": "edge-1", "sync_credential_secret_id": secret.ID}
		case 3:
			member.Family, member.block = families.AnsibleRepository, Repository(label)
			fields = emulator.Object{"git_url": "https://git.example.com/" + label + ".git"}
		}
		fields["name"] = label
		member.ID = server.Insert(Collection(member.Family), fields)
		if fleet[i] = member; i%4 == 0 {
			secret = member
		}
	}
	return fleet
}

// Config has a resource block for each member.
func (f Fleet) Config() string {
	var config strings.Builder
	for _, member := range f {
		config.WriteString(member.block)
	}
	return config.String()
}

// State is a state file that holds only each member's key. A refresh fills in the rest.
func (f Fleet) State() string {
	resources := make([]string, len(f))
	for i, member := range f {
		resources[i] = fmt.Sprintf(`{"mode":"managed","type":%q,"name":%q,"provider":%q,"instances":[{"schema_version":0,"attributes":{%q:%q}}]}`,
			member.Family.TypeName(), member.Label, `provider["`+provider.Address+`"]`, member.Family.Key, member.ID)
	}
	return `{"version":4,"terraform_version":"1.11.0","serial":1,"lineage":"fleet","resources":[` + strings.Join(resources, ",") + `]}`
}
