data "serviceradar_permissions" "all" {}

output "view_permissions" {
  value = [for key in data.serviceradar_permissions.all.keys : key if endswith(key, ".view")]
}
