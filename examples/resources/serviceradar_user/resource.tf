variable "break_glass_password" {
  type      = string
  sensitive = true
  ephemeral = true
}

# A local account, for when SSO is down. This address can never sign in by SSO.
resource "serviceradar_user" "break_glass" {
  email        = "break-glass@example.com"
  display_name = "Break glass"
  role         = "admin"

  # Sent when the user is created, and never again.
  password_wo = var.break_glass_password
}
