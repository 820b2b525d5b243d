import {
  to = serviceradar_authorization_settings.authorization_settings
  id = "authorization_settings"
}

resource "serviceradar_authorization_settings" "authorization_settings" {
  role_mappings = [
    {
      source          = "groups"
      value           = "on-call"
      role_profile_id = serviceradar_role_profile.on_call.id
    },
    {
      source = "email_domain"
      value  = "example.com"
      role   = "helpdesk"
    },
  ]
}
