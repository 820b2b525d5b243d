import {
  to = serviceradar_role_profile.on_call
  id = "name:on call" # or the UUID
}
