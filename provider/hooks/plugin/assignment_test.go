package plugin_test

import (
	"encoding/json"
	"maps"
	"testing"

	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/families"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/records"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/emulator"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/overlaytest"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/hooks/plugin"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/lifecycle"
)

func TestAssignmentReview(t *testing.T) {
	b := overlaytest.New(t, families.PluginAssignment)
	const binding = "credentialref:network-credential-secret:1"
	probe := b.Server.Insert(emulator.PluginPackages, emulator.Object{"plugin_id": "p", "version": "1.0.0", "config_schema": json.RawMessage(
		`{"required":["url"],"properties":{"url":{"type":"string"},"key":{"type":"string","secretRef":true}}}`)})
	insert := func(agent string, params emulator.Object) family.Record {
		return b.Insert(emulator.Object{"agent_uid": agent, "plugin_package_id": probe, "enabled": true, "params": params})
	}
	prior := insert("edge-1", emulator.Object{"url": "u", "key": binding})
	rival := insert("edge-2", emulator.Object{"url": "u", "key": "material"})
	for _, each := range [][]string{
		{"edge-1", `{"url":"u","key":"` + binding + `"}`},
		{"edge-1", `{"url":"u"}`, "Bound credential"},
		{"edge-1", `{"url":"u","key":""}`, "Bound credential"},
		{"edge-1", `{"ulr":"u","key":"` + binding + `"}`, "Unknown parameter", "Invalid params"},
		{"edge-2", `{"url":"u","key":"` + binding + `"}`, "already runs"},
	} {
		planned := maps.Clone(prior)
		maps.Copy(planned, overlaytest.Text("agent_uid", each[0], "params", each[1]))
		c := b.Change(nil, planned)
		c.Replacement = &lifecycle.Replacement{Prior: prior}
		plugin.Hook{}.Review(t.Context(), c)
		overlaytest.Says(t, c, each[2:]...)
	}

	rival["params_version"] = types.Int64Value(1)
	b.Server.SaveInUI(rival.Text(family.ID), emulator.Object{"key": "other"})
	object, err := b.Parts.Store.Get(t.Context(), b.Parts.Family, rival)
	if err != nil {
		t.Fatal(err)
	}
	c := b.Change(rival, rival)
	plugin.Hook{}.Observed(t.Context(), c, lifecycle.Observation{Object: object, Before: rival})
	plugin.Hook{}.Review(t.Context(), c)
	overlaytest.Says(t, c, "changed outside Terraform", "stay in force")
}

func TestAWrittenDefaultIsSentOnlyIfTheServerLacksIt(t *testing.T) {
	b := overlaytest.New(t, families.PluginAssignment)
	probe := b.Server.Insert(emulator.PluginPackages, emulator.Object{"plugin_id": "p", "version": "1.0.0", "config_schema": json.RawMessage(
		`{"properties":{"targets":{"items":{"properties":{"port":{"default":80}}}}}}`)})
	for held, want := range map[string]int{`{"targets":[{}]}`: 1, `{"targets":[{"port":80}]}`: 0} {
		prior := b.Insert(emulator.Object{"agent_uid": "edge-1", "plugin_package_id": probe, "enabled": false, "params": json.RawMessage(held)})
		prior["params"] = types.StringValue(`{"targets":[{}]}`)
		c := b.Change(prior, records.Merged(prior, overlaytest.Text("params", `{"targets":[{"port":80}]}`)))
		if (plugin.Hook{}).Plan(t.Context(), c); len(c.Changed) != want {
			t.Errorf("with %s on the server, the plan sends %v", held, c.Changed)
		}
	}
}
