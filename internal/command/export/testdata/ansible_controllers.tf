import {
  to = serviceradar_ansible_controller.controller_1st_awx
  id = "00000000-0000-4000-8000-000000000002"
}

resource "serviceradar_ansible_controller" "controller_1st_awx" {
  name                      = "1st AWX"
  agent_id                  = "edge-1"
  base_url                  = "https://awx.example.com"
  sync_credential_secret_id = serviceradar_network_credential_secret.cafe_reader.id
  enabled                   = false
  metadata = jsonencode({
    team    = "ops"
    weights = [0.5, 2]
  })
}
