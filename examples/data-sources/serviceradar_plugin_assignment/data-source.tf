data "serviceradar_plugin_assignment" "probe" {
  agent_uid = "edge-1"
  plugin_id = "http-probe"
}

output "assigned_package_id" {
  value = data.serviceradar_plugin_assignment.probe.plugin_package_id
}
