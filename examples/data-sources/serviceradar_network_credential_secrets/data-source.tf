data "serviceradar_network_credential_secrets" "snmp" {
  credential_provider = "snmp"
}

output "rotation_states" {
  value = { for secret in data.serviceradar_network_credential_secrets.snmp.items : secret.name => secret.rotation_state }
}
