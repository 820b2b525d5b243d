# By UUID
terraform import serviceradar_alert_rule.link_flaps 6b90e2c7-4f15-4c8a-93de-a07d51f8b264

# By name
terraform import serviceradar_alert_rule.link_flaps 'name:link flaps'
