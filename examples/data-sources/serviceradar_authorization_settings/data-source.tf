data "serviceradar_authorization_settings" "current" {}

output "mapped_groups" {
  value = [for mapping in data.serviceradar_authorization_settings.current.role_mappings : mapping.value if mapping.source == "groups"]
}
