import {
  to = serviceradar_network_credential_rule.lab_switches
  identity = {
    id = "8d41f6a2-0c3b-4e75-b918-52a7c9e03f6d"
  }
}
