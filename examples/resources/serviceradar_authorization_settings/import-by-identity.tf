import {
  to = serviceradar_authorization_settings.this
  identity = {
    id = "authorization_settings"
  }
}
