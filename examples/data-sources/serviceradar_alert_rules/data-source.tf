data "serviceradar_alert_rules" "all" {}

# `managed` marks the rules that the server owns. The rest were made in the UI, through the API or by Terraform.
output "user_defined_alert_rules" {
  value = [for rule in data.serviceradar_alert_rules.all.items : rule.name if rule.managed != true]
}
