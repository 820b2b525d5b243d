variable "lab_community" {
  description = "The SNMP community of the lab."
  type        = string
  sensitive   = true
  ephemeral   = true
}

resource "serviceradar_network_credential_secret" "lab" {
  name                = "lab community"
  credential_provider = "snmp"
  auth_method         = "community"
  values_wo           = { community = var.lab_community }
  values_version      = 1
}

resource "serviceradar_network_credential_rule" "lab_switches" {
  name                = "lab switches"
  secret_id           = serviceradar_network_credential_secret.lab.id
  credential_provider = "snmp"
  auth_method         = "community"
  purpose             = "snmp_monitoring"

  # The agent edge-1 may use the secret on the lab's devices, on port 161.
  scope_type    = "agent"
  scope_value   = "edge-1"
  target_query  = "in:devices tags.site:lab"
  allowed_ports = [161]

  # Where several rules match, the lowest wins.
  priority = 50
}
