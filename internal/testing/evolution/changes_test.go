package evolution

import "github.com/serviceradar/terraform-provider-serviceradar/internal/testing/emulator"

// change is one change of the API.
type change struct {
	name  string
	edits []edit
	// family and attributes are where Terraform users meet it.
	family     string
	attributes []string
	// breaks is the verdict that contract-diff must give.
	breaks bool
	// reshapesState marks a change for which the family's state_version must go up.
	reshapesState bool
	// migration is what the released configuration needs after a break: some of its text, and what takes its place.
	migration []string
	// warning is what a plan of the released configuration must say.
	warning string
	// argument is set where the change lets users write something new.
	argument *argument
}

// argument is an object of its own, on which a new argument is written and left out.
type argument struct {
	collection emulator.Collection
	// config has a verb for the line that writes the argument.
	config, line string
	// written and leftOut are fields that a server with the change then holds, as JSON. Null also stands for absent.
	written, leftOut string
}

const (
	site = `resource "serviceradar_edge_site" "it" {
  name = "it"
  %s
}
`
	repository = `resource "serviceradar_ansible_repository" "it" {
  name    = "it"
  git_url = "https://git.example.com/it.git"
  %s
}
`
	roleProfile = `resource "serviceradar_role_profile" "it" {
  name        = "it"
  permissions = ["devices.view"]
  %s
}
`
	eventRule = `resource "serviceradar_event_rule" "it" {
  name  = "it"
  match = jsonencode({ subject_prefix = "logs.syslog" })
  event = jsonencode({ message = "link down" })
  %s
}
`
	check = `resource "serviceradar_declarative_check" "it" {
  slug = "it"
  name = "it"
  nodes = [
    { id = "port", tcp_connect = {
      host = "192.0.2.11", port = 5432, agent_id = "edge-1", timeout_ms = 2000
      %s
    } },
    { id = "fast", threshold_assert = { field = "latency_ms", crit = { op = ">", value = 500 } } },
    { id = "out", alert_output = {} },
  ]
  edges = [{ source = "port", target = "fast" }, { source = "fast", target = "out" }]
}
`
)

var changes = []change{
	{
		name: "a defaulted field that only a create takes", family: "edge_site", attributes: []string{"region"},
		edits:    []edit{set(schemas+"EdgeSiteCreate properties region", "{type: string, default: global, description: Where it stands.}")},
		argument: &argument{emulator.EdgeSites, site, `region = "north"`, `{"region": "north"}`, `{"region": "global"}`},
	},
	{
		name: "a defaulted field where unknown keys are refused", family: "ansible_repository", attributes: []string{"clone_depth"},
		edits: []edit{
			set(schemas+"AnsibleRepositoryUpdate properties clone_depth", "{type: integer, description: Commits to fetch.}"),
			set(schemas+"AnsibleRepositoryCreate properties clone_depth", "{type: integer, default: 1, description: Commits to fetch.}"),
		},
		argument: &argument{emulator.Repositories, repository, `clone_depth = 5`, `{"clone_depth": 5}`, `{"clone_depth": 1}`},
	},
	{
		name: "a defaulted field of a probe", family: "declarative_check", attributes: []string{"nodes.tcp_connect.ip_version"},
		edits: []edit{set(schemas+"CheckTcpConnect properties ip_version", "{type: string, default: any, description: Which addresses to try.}")},
		argument: &argument{emulator.Checks, check, `ip_version = "v6"`, `{"nodes": [{"config": {"ip_version": "v6"}}]}`,
			`{"nodes": [{"config": {"ip_version": null}}]}`},
	},
	{
		name: "a nullable field", family: "ansible_repository", attributes: []string{"folder"},
		edits:    []edit{set(schemas+"AnsibleRepositoryUpdate properties folder", "{type: string, nullable: true, description: Where playbooks lie.}")},
		argument: &argument{emulator.Repositories, repository, `folder = "plays"`, `{"folder": "plays"}`, `{"folder": null}`},
	},
	{
		name: "a field that every answer holds", family: "ansible_controller", attributes: []string{"node_count"},
		edits: []edit{
			set(schemas+"AnsibleController properties node_count", "{type: integer, description: How many nodes run jobs.}"),
			add(schemas+"AnsibleController required", "node_count"),
		},
	},
	{
		name: "a deprecated field", family: "network_credential_rule", attributes: []string{"allowed_ports"},
		edits: []edit{
			set(schemas+"CredentialRuleUpdate properties allowed_ports deprecated", "true"),
			set(schemas+"CredentialRuleUpdate properties allowed_ports x-deprecated-reason", "Ports move to the scope."),
		},
		warning: "Ports move to the scope.",
	},
	{
		name: "a deprecated operation", family: "user",
		edits:   []edit{set("paths /api/admin/users post deprecated", "true")},
		warning: "ServiceRadar has deprecated it",
	},
	{
		name: "a password in an answer", family: "edge_site", attributes: []string{"join_token"},
		edits: []edit{set(schemas+"EdgeSite properties join_token", "{type: string, format: password, nullable: true, description: Lets a leaf join.}")},
	},
	{
		name: "an int32", family: "event_rule", attributes: []string{"hourly_limit"},
		edits: []edit{
			set(schemas+"EventRuleUpdateAttributes properties hourly_limit", "{type: integer, format: int32, nullable: true, description: The most events.}"),
		},
		argument: &argument{emulator.EventRules, eventRule, `hourly_limit = 2147483647`, `{"hourly_limit": 2147483647}`, `{"hourly_limit": null}`},
	},
	{
		name: "an integer enum where unknown keys are dropped", family: "role_profile", attributes: []string{"tier"},
		edits: []edit{
			set(schemas+"RoleProfileUpdate properties tier", "{type: integer, enum: [1, 2, 3], description: The support tier.}"),
			set(schemas+"RoleProfileCreate properties tier", "{type: integer, enum: [1, 2, 3], default: 1, description: The support tier.}"),
		},
		argument: &argument{emulator.RoleProfiles, roleProfile, `tier = 3`, `{"tier": 3}`, `{"tier": 1}`},
	},
	{
		name: "a nullable allOf reference", family: "role_profile", attributes: []string{"scope_type"},
		edits: []edit{
			set(schemas+"RoleProfileUpdate properties scope_type", `{allOf: [{$ref: "#/components/schemas/ScopeType"}], nullable: true}`),
		},
		argument: &argument{emulator.RoleProfiles, roleProfile, `scope_type = "agent"`, `{"scope_type": "agent"}`, `{"scope_type": null}`},
	},
	{
		name: "a new enum value", family: "event_rule", attributes: []string{"source_type"},
		edits: []edit{add(schemas+"EventRuleUpdateAttributes properties source_type enum", "trace")},
	},

	{
		name: "JSON text becomes an object", family: "plugin_assignment", attributes: []string{"resources_override"},
		edits: []edit{
			set(schemas+"PluginAssignmentUpdate properties resources_override", "&assignment-resources "+resourceLimits),
		},
		breaks: true, reshapesState: true,
	},
	{
		name: "a renamed field", family: "ansible_controller", attributes: []string{"catalog_sync_interval_seconds", "catalog_seconds"},
		edits: []edit{
			rename(schemas+"AnsibleControllerUpdate", "catalog_sync_interval_seconds", "catalog_seconds"),
			rename(schemas+"AnsibleControllerCreate", "catalog_sync_interval_seconds", "catalog_seconds"),
			rename(schemas+"AnsibleController", "catalog_sync_interval_seconds", "catalog_seconds"),
		},
		breaks: true, reshapesState: true,
	},
	{
		name: "a narrowed limit", family: "ansible_repository", attributes: []string{"sync_interval_seconds"},
		edits:  []edit{set(schemas+"AnsibleRepositoryUpdate properties sync_interval_seconds minimum", "120")},
		breaks: true,
	},
	{
		name: "a newly required field", family: "role_profile", attributes: []string{"owner"},
		edits: []edit{
			set(schemas+"RoleProfileUpdate properties owner", "{type: string, description: Who answers for it.}"),
			add(schemas+"RoleProfileCreate required", "owner"),
		},
		breaks:    true,
		migration: []string{`"serviceradar_role_profile" "on_call" {`, `"serviceradar_role_profile" "on_call" {` + "\n  owner = \"network\""},
	},
}

const resourceLimits = `
type: object
description: Overrides the resource limits approved for the package.
properties:
  memory_mb: {type: integer, nullable: true, description: The most memory.}
  cpu_ms: {type: integer, nullable: true, description: The most time.}
`
