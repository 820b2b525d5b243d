data "serviceradar_escalation_policies" "all" {}

output "policy_names" {
  value = data.serviceradar_escalation_policies.all.items[*].name
}
