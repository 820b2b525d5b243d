package e2e

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/families"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/clitest"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/emulator"
)

// insertOneOfEach returns the ID of a new object of every family that has a list.
func insertOneOfEach(server *emulator.Server) map[*family.Family]string {
	ids := map[*family.Family]string{}
	for _, member := range clitest.NewFleet(server, 4) {
		ids[member.Family] = member.ID
	}
	document := emulator.Object{"body_contains": "<down> ${x}", "ratio": 0.5, "nested": emulator.Object{"list": []int{2, 1}}}
	server.Edit(emulator.Rules, ids[families.NetworkCredentialRule], emulator.Object{"metadata": document, "allowed_ports": []int{443, 22}})
	ids[families.AlertRule] = server.Insert(emulator.AlertRules, emulator.Object{"name": "cafe\u0301: \"down\"", "match": document})
	ids[families.EventRule] = server.Insert(emulator.EventRules, emulator.Object{"name": "two\r\nlines", "match": document})
	ids[families.RoleProfile] = server.Insert(emulator.RoleProfiles, emulator.Object{"name": "on call", "permissions": []string{}})
	ids[families.PluginAssignment] = server.Insert(emulator.PluginAssignments, emulator.Object{
		"agent_uid": "edge-1", "plugin_package_id": server.Objects(emulator.PluginPackages)[1]["id"],
		"params": emulator.Object{"url": "https://app.example.com", "api_key": "probe-material"},
	})
	ids[families.DeclarativeCheck] = server.Insert(emulator.Checks, plainCheck("fleet", "Fleet size"))
	ids[families.User] = server.SignInBySSO("On-Call@example.com", emulator.Object{"display_name": "On call", "role_profile_id": ids[families.RoleProfile]})
	ids[families.EdgeSite] = server.Insert(emulator.EdgeSites, emulator.Object{"name": "North depot"})
	ids[families.NotificationRoute] = server.AddRoute("Shop", object{"field": "alert.metadata.team", "equals": "shop"}, server.AddChannel("on call"))
	return ids
}

func plainCheck(slug, name string) emulator.Object {
	return emulator.Object{
		"slug": slug, "name": name, "state": "enabled",
		"nodes": []emulator.Object{
			{"id": "devices", "kind": "srql_query", "config": emulator.Object{"query": "in:devices"}},
			{"id": "any", "kind": "threshold_assert", "config": emulator.Object{"field": "count", "crit": emulator.Object{"op": "<", "value": 1}}},
			{"id": "out", "kind": "alert_output"},
		},
		"edges": []emulator.Object{{"id": "e1", "source": "devices", "target": "any"}, {"id": "e2", "source": "any", "target": "out"}},
	}
}

func listBlock(f *family.Family, label string, lines ...string) string {
	return fmt.Sprintf("list %q %q {\nprovider = serviceradar\n%s\n}\n", f.TypeName(), label, strings.Join(lines, "\n"))
}

func TestQueryGeneratesAConfigurationThatOnlyImports(t *testing.T) {
	t.Parallel()
	clitest.NeedsTerraform(t, "1.14")
	server := clitest.Server(t)
	ids := insertOneOfEach(server)
	server.Insert(emulator.Secrets, emulator.Object{"name": "older", "provider": "snmp"})
	server.Insert(emulator.AlertRules, emulator.Object{"name": "seeded", "managed": true})
	server.SeedChecks()
	w, query := clitest.NewWorkspace(t, server), ""
	listable := slices.DeleteFunc(slices.Clone(families.All), func(f *family.Family) bool { return f == families.AuthorizationSettings })
	for _, f := range listable {
		query += listBlock(f, "all")
	}
	w.Configure("")
	w.Write("all.tfquery.hcl", query)
	listed := w.Run("query", "-generate-config-out=generated.tf").Succeeds("on call").WithoutValues("seeded", "Admin", emulator.PackCheck).Without("cut short")
	for _, f := range listable {
		listed.Succeeds(f.Key + "=" + ids[f])
	}
	w.Apply().Succeeds(fmt.Sprintf("Plan: %d to import, 0 to add, 0 to change, 0 to destroy.", len(listable)+1))
	nothingWasWritten(t, server)
}

func TestAQueryIsNeverSilentlyShort(t *testing.T) {
	t.Parallel()
	clitest.NeedsTerraform(t, "1.14")
	server := clitest.Server(t, emulator.Options{SkipContractCheck: true})
	for i := range 500 {
		server.Insert(emulator.Secrets, emulator.Object{"name": fmt.Sprintf("s%03d", i), "provider": []string{"awx", "snmp"}[min(i/101, 1)]})
	}
	w, secrets := clitest.NewWorkspace(t, server), families.NetworkCredentialSecret
	w.Configure("")
	w.Write("all.tfquery.hcl", listBlock(secrets, "awx", `config { credential_provider = "awx" }`))
	w.Run("query").Succeeds("s099", "101 objects match, and Terraform takes only the first 100. Set limit = 101").WithoutValues("s100", "s101")
	w.Write("all.tfquery.hcl", listBlock(secrets, "all", "limit = 1000"))
	w.Run("query").Fails("lists at most 500", "These filters would narrow it")
}
