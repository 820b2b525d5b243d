data "serviceradar_network_credential_secret" "core_switches" {
  name                = "core switches"
  credential_provider = "snmp"
}

output "last_rotated_at" {
  value = data.serviceradar_network_credential_secret.core_switches.last_rotated_at
}
