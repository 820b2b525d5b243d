import {
  to = serviceradar_network_credential_secret.core_switches
  id = "name:core switches" # or the UUID
}
