data "serviceradar_role_profiles" "all" {}

output "custom_profiles" {
  value = [for profile in data.serviceradar_role_profiles.all.items : profile.name if !profile.system]
}
