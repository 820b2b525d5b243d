# What `make demo` applies. The endpoint, the CA and the API credential come from SERVICERADAR_* variables.
terraform {
  required_version = ">= 1.11"
  required_providers {
    serviceradar = { source = "terraform.local/serviceradar/serviceradar" }
  }
}

provider "serviceradar" {
  # ServiceRadar deletes a rule or a controller only once it is switched off.
  disable_before_destroy = true
}

variable "awx_token" {
  description = "Sent to ServiceRadar, and kept in neither plan nor state."
  type        = string
  sensitive   = true
  ephemeral   = true
}

variable "awx_token_version" {
  description = "Raise it to send the token again."
  type        = number
  default     = 1
}

resource "serviceradar_network_credential_secret" "awx" {
  name                = "AWX reader"
  credential_provider = "awx"
  auth_method         = "bearer_token"
  values_wo           = { api_token = var.awx_token }
  values_version      = var.awx_token_version
}

resource "serviceradar_network_credential_rule" "lab" {
  name                = "Lab automation"
  credential_provider = "awx"
  auth_method         = "bearer_token"
  purpose             = "automation_execution"
  target_query        = "in:devices tags.site:lab"
  scope_type          = "agent"
  scope_value         = "edge-1"
  secret_id           = serviceradar_network_credential_secret.awx.id
}

resource "serviceradar_ansible_controller" "awx" {
  name                      = "AWX"
  base_url                  = "https://awx.example.com"
  agent_id                  = "edge-1"
  sync_credential_secret_id = serviceradar_network_credential_secret.awx.id
}

resource "serviceradar_ansible_repository" "playbooks" {
  name    = "Playbooks"
  git_url = "https://git.example.com/ops/playbooks.git"
}

resource "serviceradar_alert_rule" "failed_logins" {
  name      = "Failed logins"
  match     = jsonencode({ body_contains = "authentication failure" })
  threshold = 10
}

resource "serviceradar_role_profile" "on_call" {
  name        = "On call"
  permissions = ["devices.view", "observability.rules.view"]
}

output "token_rotated_at" {
  value = serviceradar_network_credential_secret.awx.last_rotated_at
}
