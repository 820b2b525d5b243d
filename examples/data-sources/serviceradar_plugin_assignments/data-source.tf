data "serviceradar_plugin_assignments" "edge_1" {
  agent_uid = "edge-1"
}

output "assigned_plugins" {
  value = data.serviceradar_plugin_assignments.edge_1.items[*].plugin_id
}
