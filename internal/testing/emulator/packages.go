package emulator

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
)

func packageFamily() *family {
	return &family{
		order: newestFirst,
		initial: Object{
			"status": "approved", "source_type": "first_party", "entrypoint": "run_check", "outputs": "plugin_result.v1",
			"manifest": Object{}, "config_schema": Object{}, "display_contract": Object{}, "signature": Object{},
			"approved_permissions": Object{}, "approved_resources": Object{}, "approved_capabilities": []string{},
		}.jsonCopy(),
		operations: map[string]operation{"listPluginPackages": (*call).listPackages},
	}
}

func (c *call) listPackages() *reply {
	wanted := c.exactFilter()
	for _, field := range []string{"status", "source_type"} {
		if list := wanted[field]; list != nil {
			wanted[field] = strings.Split(list[0], ",")
		}
	}
	return jsonReply(http.StatusOK, c.renderAll(c.matching(wanted, c.limit())))
}

// UpgradePlugin approves a first-party package of a plugin, adding it unless that version exists, moves the plugin's
// assignments to it, and returns its ID. It panics on an unknown plugin.
func (s *Server) UpgradePlugin(pluginID, version string) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	packages, assignments := s.table(PluginPackages), s.table(PluginAssignments)
	ofPlugin := filter{"plugin_id": {pluginID}}
	newest := slices.IndexFunc(packages.sorted, ofPlugin.admits)
	if newest < 0 {
		panic(fmt.Sprintf("emulator: no plugin %q", pluginID))
	}

	approval := Object{"status": "approved", "source_type": "first_party", "approved_at": timestamp(s.clock.now())}
	var target *row
	if at := slices.IndexFunc(packages.sorted, filter{"plugin_id": {pluginID}, "version": {version}}.admits); at >= 0 {
		target = s.replace(packages, packages.sorted[at], packages.sorted[at].with(approval))
	} else {
		fresh := Object{"id": nil, "inserted_at": nil, "updated_at": nil, "version": version}
		target = s.insert(packages, packages.sorted[newest].fields.with(approval).with(fresh))
	}
	for _, assignment := range slices.Clone(assignments.sorted) {
		if ofPlugin.admits(assignment) {
			s.replace(assignments, assignment, assignment.with(Object{"plugin_package_id": target.id()}))
		}
	}
	return target.id()
}

func (s *Server) seedPluginPackages() {
	probe := Object{
		"plugin_id": "http-probe", "name": "HTTP probe", "description": "Checks that a URL answers.",
		"runtime": "wasi-preview1",
		"config_schema": Object{
			"type":     "object",
			"required": []string{"url"},
			"properties": Object{
				"url":        Object{"type": "string"},
				"retries":    Object{"type": "integer", "default": 3},
				"verify_tls": Object{"type": "boolean", "default": true},
				"api_key":    Object{"type": "string", "secretRef": true},
			},
		},
	}
	approved := probe.with(Object{
		"approved_by": "admin@example.com", "approved_at": s.clock.now(), "approved_capabilities": []string{"http_request"},
	})
	s.Insert(PluginPackages, approved.with(Object{"version": "1.0.0"}))
	s.Insert(PluginPackages, approved.with(Object{"version": "1.1.0"}))
	s.Insert(PluginPackages, probe.with(Object{"version": "2.0.0", "status": "staged"}))
}
