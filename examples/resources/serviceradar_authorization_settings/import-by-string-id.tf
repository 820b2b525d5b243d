import {
  to = serviceradar_authorization_settings.this
  id = "authorization_settings"
}
