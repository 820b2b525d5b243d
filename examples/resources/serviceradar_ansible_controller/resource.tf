variable "awx_token" {
  description = "An AWX token that can read inventories and job templates."
  type        = string
  sensitive   = true
  ephemeral   = true
}

resource "serviceradar_network_credential_secret" "awx_reader" {
  name                = "awx reader"
  credential_provider = "awx"
  auth_method         = "bearer_token"
  values_wo           = { api_token = var.awx_token }
  values_version      = 1
}

resource "serviceradar_ansible_controller" "awx" {
  name                      = "awx"
  base_url                  = "https://awx.example.com"
  agent_id                  = "edge-1"
  sync_credential_secret_id = serviceradar_network_credential_secret.awx_reader.id

  inventory_sync_interval_seconds = 900
}
