data "serviceradar_users" "all" {}

output "active_admins" {
  value = [for user in data.serviceradar_users.all.items : user.email if user.active && user.role == "admin"]
}
