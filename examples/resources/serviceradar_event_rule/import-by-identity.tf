import {
  to = serviceradar_event_rule.link_down
  identity = {
    id = "e4287a5d-b936-40fc-85a2-3c1e9d60f7b8"
  }
}
