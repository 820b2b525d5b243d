data "serviceradar_plugin_package" "http_probe_1_1_0" {
  plugin_id = "http-probe"
  version   = "1.1.0"
}

import {
  to = serviceradar_plugin_assignment.edge_1_http_probe
  id = "00000000-0000-4000-8000-000000000003"
}

# The material stays on the server. To rotate it from here, set params_wo
# from an ephemeral value and add params_version = 1; raise that for each later rotation.
resource "serviceradar_plugin_assignment" "edge_1_http_probe" {
  agent_uid         = "edge-1"
  plugin_package_id = data.serviceradar_plugin_package.http_probe_1_1_0.id
  params = jsonencode({
    url = "https://app.example.com"
  })
}
