data "serviceradar_role_profile" "on_call" {
  name = "on call"
}

output "on_call_permissions" {
  value = data.serviceradar_role_profile.on_call.permissions
}
