package e2e

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/clitest"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/emulator"
)

func TestNestedSecretsStayOnTheServerAndOutOfState(t *testing.T) {
	t.Parallel()
	server := clitest.Server(t)
	w := clitest.NewWorkspace(t, server)
	plugin := server.Insert(emulator.PluginPackages, emulator.Object{"plugin_id": "nested", "version": "1.0.0", "config_schema": json.RawMessage(`{"properties":{
		"url":{},"tls":{"properties":{"sni":{},"key":{"secretRef":true}}},"tokens":{"items":{"secretRef":true}},
		"targets":{"items":{"properties":{"host":{},"token":{"secretRef":true}}}}}}`)})
	held := func(sni string) emulator.Object {
		return emulator.Object{
			"url": probedURL, "tls": emulator.Object{"sni": sni, "key": "material-1"}, "tokens": []string{"material-2"},
			"targets": []emulator.Object{{"host": "a", "token": "material-3"}},
		}
	}
	id := server.Insert(emulator.PluginAssignments, emulator.Object{"agent_uid": "edge-1", "plugin_package_id": plugin, "params": held("old")})
	configure := func(params string) {
		w.Configure(assignmentBlock(plugin, probeParams(params)) + importInto(assignmentAddress, id))
	}
	configure(`tls = { sni = "new" }, targets = [{ host = "a" }]`)
	w.Apply().Succeeds("1 imported, 0 added, 1 changed").WithoutValues("material-")
	w.Settled()

	configure(`tls = { sni = "new", key = "other" }, targets = [{ host = "a", token = "other" }]`)
	w.Apply().Fails(`Secret parameter "tls.key" in params`, `Secret parameter "targets[0].token" in params`)
	configure(`tls = { sni = "new" }, targets = [{ host = "b" }]`)
	w.Apply().Fails(`Secret parameter "targets[0].token" would be lost`)
	w.Apply("-replace="+assignmentAddress).Fails(`Secret parameter "tls.key" would be lost`, `"tokens[0]"`)
	clitest.Has(t, server.Objects(emulator.PluginAssignments)[0], emulator.Object{"id": id, "params": held("new")})
	if strings.Contains(w.Read("terraform.tfstate"), "material-") {
		t.Error("state holds a nested secret")
	}
}
