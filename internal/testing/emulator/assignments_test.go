package emulator

import "testing"

func TestAssignmentRefusals(t *testing.T) {
	h := start(t, Options{})
	h.Insert(Agents, Object{"uid": "twice", "control_sessions": 2})
	id := h.create(PluginAssignments, nil)
	owned := h.Insert(PluginAssignments, h.valid(PluginAssignments).with(Object{"agent_uid": "edge-2", "source": "policy", "enabled": false}))
	for _, c := range []struct {
		fields   Object
		fragment string
	}{
		{Object{"agent_uid": "edge-offline"}, "no live authenticated control session"},
		{Object{"agent_uid": "twice"}, "several partitions"},
		{Object{"agent_uid": "edge-2"}, "a policy already assigns"},
		{Object{"plugin_package_id": h.packageID("2.0.0")}, "must be approved"},
		{Object{"plugin_package_id": h.packageID("1.1.0")}, "already enabled"},
		{Object{"params": Object{"retries": "often"}}, "; "},
	} {
		h.post(PluginAssignments, c.fields).expect(422, c.fragment)
	}
	h.patch(PluginAssignments, h.create(PluginAssignments, Object{"enabled": false}), Object{"enabled": true}).expect(422, "already enabled")
	h.delete(PluginAssignments, owned).expect(422, `"field":"source"`)
	h.get(urlOf(PluginAssignments, "one")).expect(422)
	h.get(urlOf(PluginAssignments, unknownID)).expect(404)

	h.Edit(PluginPackages, h.packageID("1.0.0"), Object{"status": "revoked"})
	h.patch(PluginAssignments, id, Object{"enabled": false}).expect(422, "plugin_package_id")
	h.delete(PluginAssignments, id).expect(204)
}

func TestParamsAreStoredAsSent(t *testing.T) {
	h := start(t, Options{})
	params := Object{"url": "https://example.com", "api_key": "credentialref:network-credential-secret:" + unknownID}
	h.post(PluginAssignments, Object{"params": params.with(Object{"retries": "5"})}).expect(422, "params")
	id := h.post(PluginAssignments, Object{"params": params}).expect(201, "!retries", "credentialref:").object().Text("id")
	h.SaveInUI(id, nil)
	h.get(urlOf(PluginAssignments, id)).expect(200, `"retries":3`, "credentialref:")
}

func TestAssignmentParams(t *testing.T) {
	h := start(t, Options{NormalizesParams: true})
	params := Object{"url": "https://example.com"}
	id := h.post(PluginAssignments, Object{"params": params.with(Object{"retries": "5", "api_key": "plaintext"})}).
		expect(201, `"retries":5`, `"verify_tls":true`, "secretref:api_key:", "!plaintext", `"plugin_id":"http-probe"`).object().Text("id")
	reference := h.stored(PluginAssignments, id).child("params").Text("api_key")

	h.patch(PluginAssignments, id, Object{"params": params}).expect(200, reference, `"retries":3`)
	h.patch(PluginAssignments, id, Object{"params": params.with(Object{"api_key": reference})}).expect(200, reference)
	h.patch(PluginAssignments, id, Object{"params": nil, "agent_uid": "edge-2"}).expect(200, reference, "edge-1")
	equal(t, h.Material(id), map[string]string{"api_key": "plaintext"})
	h.patch(PluginAssignments, id, Object{"params": params.with(Object{"api_key": "plaintext"})}).expect(200, "!"+reference)

	for _, version := range []string{"1.2.0", "2.0.0"} {
		upgraded := h.UpgradePlugin("http-probe", version)
		h.get(urlOf(PluginAssignments, id)).expect(200, upgraded)
		h.get(urlOf(PluginPackages, upgraded)).expect(200, version, `"status":"approved"`, "secretRef")
	}
	equal(t, len(h.Objects(PluginPackages)), 4)
}
