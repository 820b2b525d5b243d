data "serviceradar_event_rules" "all" {}

output "event_rule_priorities" {
  value = { for rule in data.serviceradar_event_rules.all.items : rule.name => rule.priority }
}
