import {
  to = serviceradar_network_credential_secret.core_switches
  identity = {
    id = "3f2b8c1e-5a47-4d09-9c36-7e1f0a8b2d54"
  }
}
