# `terraform query -generate-config-out=found.tf` writes a resource and an import block for each.
list "serviceradar_ansible_controller" "enabled" {
  provider = serviceradar

  config {
    enabled = true
  }
}
