import {
  to = serviceradar_role_profile.on_call
  identity = {
    id = "92d5b1f8-3e60-49a7-bc14-8e2f6a0d7c53"
  }
}
