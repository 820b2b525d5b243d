import {
  to = serviceradar_user.on_call_example_com
  id = "00000000-0000-4000-8000-000000000006"
}

resource "serviceradar_user" "on_call_example_com" {
  email               = "On-Call@example.com"
  active              = false
  local_login_enabled = true
  role                = "viewer"
  role_profile_id     = serviceradar_role_profile.on_call.id
}
