data "serviceradar_network_credential_rules" "edge_1" {
  scope_type  = "agent"
  scope_value = "edge-1"
  enabled     = true
}

output "target_queries" {
  value = data.serviceradar_network_credential_rules.edge_1.items[*].target_query
}
