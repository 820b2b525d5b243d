variable "snmp_auth_password" {
  description = "The SNMPv3 authentication password."
  type        = string
  sensitive   = true
  ephemeral   = true
}

variable "snmp_priv_password" {
  description = "The SNMPv3 privacy password."
  type        = string
  sensitive   = true
  ephemeral   = true
}

resource "serviceradar_network_credential_secret" "core_switches" {
  name                = "core switches"
  description         = "Read-only SNMPv3 user of the core switches."
  credential_provider = "snmp"
  auth_method         = "v3"

  # Sent to ServiceRadar, and kept in neither state nor a plan.
  values_wo = {
    username       = "monitor"
    security_level = "authPriv"
    auth_protocol  = "SHA256"
    auth_password  = var.snmp_auth_password
    priv_protocol  = "AES"
    priv_password  = var.snmp_priv_password
  }

  # Raise this to rotate: a change to values_wo alone plans nothing.
  values_version = 1

  deletion_protection = true
}
