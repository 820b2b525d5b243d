data "serviceradar_network_credential_rule" "lab_switches" {
  name        = "lab switches"
  scope_type  = "agent"
  scope_value = "edge-1"
}

output "secret_id" {
  value = data.serviceradar_network_credential_rule.lab_switches.secret_id
}
