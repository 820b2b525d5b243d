data "serviceradar_alert_rules" "all" {}

output "unmanaged_alert_rules" {
  value = [for rule in data.serviceradar_alert_rules.all.items : rule.name if rule.managed != true]
}
