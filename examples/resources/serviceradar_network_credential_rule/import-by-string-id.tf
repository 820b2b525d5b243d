import {
  to = serviceradar_network_credential_rule.lab_switches
  id = "name:lab switches" # or the UUID
}
