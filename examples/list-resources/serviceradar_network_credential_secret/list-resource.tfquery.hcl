# `terraform query -generate-config-out=found.tf` writes a resource and an import block for each.
list "serviceradar_network_credential_secret" "snmp" {
  provider = serviceradar

  config {
    credential_provider = "snmp"
  }
}
