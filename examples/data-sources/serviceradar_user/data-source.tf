data "serviceradar_user" "break_glass" {
  email = "break-glass@example.com"
}

output "break_glass_is_active" {
  value = data.serviceradar_user.break_glass.active
}
