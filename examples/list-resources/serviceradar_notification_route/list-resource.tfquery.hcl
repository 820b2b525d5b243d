# `terraform query -generate-config-out=found.tf` writes a resource and an import block for each.
list "serviceradar_notification_route" "all" {
  provider = serviceradar
}
