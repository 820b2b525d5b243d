package e2e

import (
	"encoding/json"
	"testing"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/clitest"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/emulator"
)

func TestQueryRowsAndPackagesCanBeUsedAsTheyAre(t *testing.T) {
	t.Parallel()
	server := clitest.Server(t)
	server.SeedDevices("lab")
	server.ApproveRunner()
	server.PutDevice(emulator.Object{"uid": "odd", "octets": json.Number("18446744073709551617"), "load": json.Number("0.1"), "owner": nil, "ip": 7, "ports": []any{22, "ssh", nil}})
	w := clitest.NewWorkspace(t, server)
	delete(w.Env, "SERVICERADAR_API_TOKEN")
	w.Env["SERVICERADAR_CLIENT_ID"], w.Env["SERVICERADAR_CLIENT_SECRET"] = server.ClientID, server.ClientSecret
	w.Configure(`
		provider "serviceradar" {}
		data "serviceradar_query" "all" { query = "in:devices" }
		data "serviceradar_query" "none" { query = "in:devices hostname:\"a limit:0\"" }
		data "serviceradar_query" "lab" {
			query = <<-SRQL
				in:devices
				tags.site:lab
				limit:2
			SRQL
			max_rows = 2
		}
		resource "terraform_data" "device" {
			for_each = { for d in data.serviceradar_query.all.rows : d.uid => d }
			input    = each.value.hostname
		}
		output "odd" { value = one([for d in data.serviceradar_query.all.rows : "${d.octets} ${d.load} ${d.ports[1]} ${d.owner == null}" if d.octets != null]) }
		output "lab" { value = join(" ", tolist(data.serviceradar_query.lab.rows)[*].ip) }
		output "none" { value = length(data.serviceradar_query.none.rows) }

		data "serviceradar_plugin_packages" "all" { plugin_id = "" }
		data "serviceradar_plugin_packages" "approved" {
			plugin_id = "http-probe\n"
			status    = "Approved"
		}
		output "packages" { value = join(" ", data.serviceradar_plugin_packages.all.items[*].version) }
		output "approved" { value = join(" ", data.serviceradar_plugin_packages.approved.items[*].version) }`)
	w.Apply().Succeeds("4 added", `odd = "18446744073709551617 0.1 ssh true"`, `lab = "192.0.2.1 192.0.2.2"`, "none = 0",
		`packages = "1.0.0 1.1.0 2.0.0 0.1.0"`, `approved = "1.0.0 1.1.0"`)
	w.Settled()

	delete(w.Env, "SERVICERADAR_CLIENT_ID")
	delete(w.Env, "SERVICERADAR_CLIENT_SECRET")
	w.Env["SERVICERADAR_API_KEY"] = server.APIKey
	w.Run("plan").Fails("routes for serviceradar_query ignore API keys").Withoutf("Cannot read %s", "serviceradar_plugin_packages")

	w.Configure(`
		data "serviceradar_query" "spaced" { query = "in:devices limit: 5" }
		data "serviceradar_query" "zero" {
			query    = "in:devices"
			max_rows = 0
		}
		data "serviceradar_plugin_packages" "typo" { status = "aproved" }`)
	w.Run("validate").Fails("Invalid limit in the query", "data.serviceradar_query.zero", "data.serviceradar_plugin_packages.typo")
}
