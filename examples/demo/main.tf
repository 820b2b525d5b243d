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

variable "agent" {
  description = "The agent that probes the shop."
  type        = string
  default     = "edge-1"
}

resource "serviceradar_declarative_check" "shop" {
  slug = "shop"
  name = "Shop front page"
  http = { url = "https://shop.example.com", agent_id = var.agent, warn_latency_ms = 800 }

  alert_policy = { open_on_statuses = [] } # the rule below does the alerting
}

resource "serviceradar_alert_rule" "shop" {
  name      = "Shop is down"
  signal    = "event"
  match     = serviceradar_declarative_check.shop.alert_match
  group_by  = serviceradar_declarative_check.shop.alert_group_by
  threshold = 1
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

resource "serviceradar_role_profile" "on_call" {
  name        = "On call"
  permissions = ["devices.view", "observability.rules.view"]
}

output "token_rotated_at" {
  value = serviceradar_network_credential_secret.awx.last_rotated_at
}
