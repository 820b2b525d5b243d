# `terraform query -generate-config-out=found.tf` writes a resource and an import block for each.
list "serviceradar_edge_site" "all" {
  provider = serviceradar
}
