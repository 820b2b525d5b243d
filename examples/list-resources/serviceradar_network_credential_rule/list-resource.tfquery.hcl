# `terraform query -generate-config-out=found.tf` writes a resource and an import block for each.
list "serviceradar_network_credential_rule" "edge_1" {
  provider = serviceradar

  config {
    scope_type  = "agent"
    scope_value = "edge-1"
  }
}
