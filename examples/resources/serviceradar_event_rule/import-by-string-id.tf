import {
  to = serviceradar_event_rule.link_down
  id = "name:promote link down" # or the UUID
}
