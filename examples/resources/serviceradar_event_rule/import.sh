# By UUID
terraform import serviceradar_event_rule.link_down e4287a5d-b936-40fc-85a2-3c1e9d60f7b8

# By name
terraform import serviceradar_event_rule.link_down 'name:promote link down'
