import {
  to = serviceradar_alert_rule.link_flaps
  id = "name:link flaps" # or the UUID
}
