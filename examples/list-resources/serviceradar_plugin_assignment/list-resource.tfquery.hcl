# `terraform query -generate-config-out=found.tf` writes a resource and an import block for each.
list "serviceradar_plugin_assignment" "edge_1" {
  provider = serviceradar

  config {
    agent_uid = "edge-1"
  }
}
