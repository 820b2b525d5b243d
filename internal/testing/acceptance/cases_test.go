package acceptance

import (
	"cmp"
	"crypto/rand"
	"fmt"
	"os"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/families"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/clitest"
)

// lifecycle is what to try on one family, as lines of its block. Nothing here may make a real server act: no rule
// matches a real agent or event, no controller is probed, no plugin runs, and no host exists.
type lifecycle struct {
	secret bool // the block refers to a secret
	create []string
	// update holds the arguments that change, with values that read the same in HCL and in state.
	update map[string]string
	// nested holds the lines of an update whose values are not plain text.
	nested []string
	rotate []string
	// moving lists what the server changes by itself.
	moving []string
	skip   string
}

// The SNMP provider is built in, so it needs no plugin.
func (r *run) secretBlock(name string) []string {
	return []string{
		fmt.Sprintf("name = %q", name), `credential_provider = "snmp"`, `auth_method = "community"`,
		fmt.Sprintf(`values_wo = { community = "%s-first" }`, r.prefix), "values_version = 1",
	}
}

func (r *run) lifecycleOf(f *family.Family) (found lifecycle, ok bool) {
	name := r.prefix + "-" + f.Name
	named, host := fmt.Sprintf("name = %q", name), "https://"+r.prefix+".invalid"
	matchesNothing := fmt.Sprintf("match = jsonencode({ service_name = %q })", r.prefix)
	found, ok = map[*family.Family]lifecycle{
		families.NetworkCredentialSecret: {
			create: r.secretBlock(name),
			update: map[string]string{"name": name + "-renamed", "description": "changed"},
			rotate: []string{fmt.Sprintf(`values_wo = { community = "%s-second" }`, r.prefix), "values_version = 2"},
		},
		families.NetworkCredentialRule: {
			secret: true,
			create: []string{
				named, `credential_provider = "snmp"`, `auth_method = "community"`, `purpose = "snmp_monitoring"`, "enabled = false",
				`scope_type = "agent"`, fmt.Sprintf("scope_value = %q", r.prefix), fmt.Sprintf(`target_query = "in:devices hostname:%s.invalid"`, r.prefix),
				"allowed_ports = [161, 1161]", "secret_id = " + clitest.SecretAddress + ".id",
			},
			// It ends enabled, so that the destroy has to disable it.
			update: map[string]string{"priority": "9000", "description": "changed", "enabled": "true"},
		},
		families.AnsibleController: {
			secret: true,
			// An enabled controller is probed, and each probe keeps its secret in use for five minutes.
			create: []string{
				named, "enabled = false", fmt.Sprintf("base_url = %q", host), fmt.Sprintf("agent_id = %q", r.prefix),
				"sync_credential_secret_id = " + clitest.SecretAddress + ".id",
			},
			update: map[string]string{"inventory_sync_interval_seconds": "900", "description": "changed"},
		},
		families.AnsibleRepository: {
			// A repository that has synced playbooks can never be deleted.
			create: []string{named, fmt.Sprintf(`git_url = "%s/playbooks.git"`, host)},
			update: map[string]string{"git_ref": "stable", "sync_interval_seconds": "86400"},
			moving: []string{family.ETag, family.UpdatedAt, "last_sync_at", "last_sync_status"},
		},
		families.AlertRule: {
			create: []string{named, `signal = "event"`, "enabled = false", matchesNothing},
			update: map[string]string{"threshold": "50", "description": "changed"},
		},
		families.EventRule: {
			create: []string{named, "enabled = false", matchesNothing},
			update: map[string]string{"priority": "9000"},
		},
		families.RoleProfile: {
			create: []string{named, `permissions = ["plugins.view"]`},
			update: map[string]string{"description": "changed"},
		},
		families.DeclarativeCheck: {
			// A check that is disabled never runs, and this one has no probe.
			create: []string{
				named, fmt.Sprintf("slug = %q", name), `state = "disabled"`, "alert_policy = { open_on_statuses = [] }",
				fmt.Sprintf(`nodes = [
					{ id = "devices", srql_query = { query = "in:devices hostname:%s.invalid stats:\"count() as n\"" } },
					{ id = "none", threshold_assert = { field = "first_row.n", crit = { op = ">", value = 0 } } },
					{ id = "out", alert_output = {} },
				]`, r.prefix),
				`edges = [{ source = "devices", target = "none" }, { source = "none", target = "out" }]`,
			},
			update: map[string]string{"description": "changed"},
		},
		families.PluginAssignment: r.assignment(),
		families.User: {
			// The password is random and kept nowhere, so nobody can sign in as this user.
			create: []string{fmt.Sprintf(`email = "%s@%s.invalid"`, name, r.prefix), `role = "viewer"`, `display_name = "Acceptance test"`,
				fmt.Sprintf("password_wo = %q", rand.Text())},
			update: map[string]string{"display_name": "changed"},
			skip:   unlessAllowed(usersVariable, "leave a deactivated user, which cannot be deleted"),
		},
		families.AuthorizationSettings: {
			create: []string{fmt.Sprintf(`role_mappings = [{ source = "groups", value = %q, role = "viewer" }]`, name)},
			nested: []string{fmt.Sprintf(`role_mappings = [{ source = "groups", value = "%s-changed", role = "viewer" }]`, name)},
			skip:   unlessAllowed(ssoVariable, "write to the server's SSO mappings"),
		},
		families.NotificationRoute: {
			// No alert has this label, and the policy tells nobody.
			create: []string{named, fmt.Sprintf("match_labels = { acceptance = %q }", r.prefix), "priority = 9000", "steps = []", `accepted_findings = ["idle_step"]`},
			update: map[string]string{"description": "changed"},
			nested: []string{"resolve_notifies = false"},
			skip:   unlessAllowed(routesVariable, "leave a parked route and two policies, which the API cannot delete"),
		},
		families.EdgeSite: {
			create: []string{named},
			moving: []string{"status", "leaf_server", "nats_leaf_url"},
		},
	}[f]
	return found, ok
}

func unlessAllowed(variable, consequence string) (skip string) {
	if os.Getenv(variable) == "true" {
		return ""
	}
	return "set " + variable + "=true to " + consequence
}

func (r *run) assignment() lifecycle {
	agent, plugin := os.Getenv(agentVariable), os.Getenv(packageVariable)
	if agent == "" || plugin == "" {
		return lifecycle{skip: "set " + agentVariable + " to a connected agent and " + packageVariable + " to an approved package"}
	}
	c := lifecycle{
		create: []string{
			fmt.Sprintf("agent_uid = %q", agent), fmt.Sprintf("plugin_package_id = %q", plugin), "enabled = false",
			fmt.Sprintf("params = %q", cmp.Or(os.Getenv(paramsVariable), "{}")), fmt.Sprintf("%s = %q", markAttribute, r.mark()),
		},
		update: map[string]string{"interval_seconds": "3600"},
	}
	if key := os.Getenv(secretParamVariable); key != "" {
		c.create = append(c.create, fmt.Sprintf(`params_wo = { %q = "%s-first" }`, key, r.prefix), "params_version = 1")
		c.rotate = []string{fmt.Sprintf(`params_wo = { %q = "%s-second" }`, key, r.prefix), "params_version = 2"}
	}
	return c
}
