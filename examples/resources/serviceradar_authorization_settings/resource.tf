resource "serviceradar_role_profile" "network_team" {
  name        = "network team"
  permissions = ["devices.view", "observability.rules.view"]
}

resource "serviceradar_authorization_settings" "this" {
  default_role = "viewer"

  # Older servers take the first match, so the most specific comes first.
  role_mappings = [
    { source = "groups", value = "radar-admins", role = "admin" },
    { source = "groups", value = "network-team", role_profile_id = serviceradar_role_profile.network_team.id },
    { source = "claim", claim = "department", value = "support", role = "helpdesk" },
    { source = "email_domain", value = "example.com", role = "viewer" },
  ]
}
