terraform {
  required_providers {
    serviceradar = { source = "terraform.local/serviceradar/serviceradar" }
  }
}

resource "serviceradar_network_credential_secret" "awx" {
  name                = "awx"
  description         = "Reads the AWX inventory."
  credential_provider = "awx"
  auth_method         = "bearer_token"
  values_wo           = { api_token = "example-material" }
  values_version      = 1
  idempotency_key     = "5d0c1f6e-8a37-4b92-9c41-7e2f60b3a8d5"
}

resource "serviceradar_network_credential_secret" "rotated" {
  name                = "rotated"
  credential_provider = "awx"
  auth_method         = "bearer_token"
  values_wo           = { api_token = "example-material" }
  values_version      = 1
}

resource "serviceradar_network_credential_rule" "awx" {
  name                = "awx"
  credential_provider = "awx"
  auth_method         = "bearer_token"
  purpose             = "automation_execution"
  secret_id           = serviceradar_network_credential_secret.awx.id
  scope_type          = "agent"
  scope_value         = "edge-1"
  allowed_ports       = [443, 8443]
  metadata            = jsonencode({ owner = "network", tiers = [1, 2] })

  target_query = <<-QUERY
    in:devices
  QUERY
}

resource "serviceradar_ansible_controller" "awx" {
  name                      = "awx"
  base_url                  = "https://awx.example.com"
  agent_id                  = "edge-1"
  sync_credential_secret_id = serviceradar_network_credential_secret.awx.id

  timeouts {
    delete = "15m"
  }
}

resource "serviceradar_ansible_repository" "playbooks" {
  name    = "playbooks"
  git_url = "https://git.example.com/playbooks.git"
}

resource "serviceradar_alert_rule" "link_flaps" {
  name           = "link flaps"
  signal         = "event"
  match          = jsonencode({ body_contains = "link down" })
  group_by       = ["host.name"]
  threshold      = 5
  window_seconds = 600
  bucket_seconds = 60
  alert          = jsonencode({ title = "A link is flapping", severity = "warning" })
}

resource "serviceradar_event_rule" "link_down" {
  name        = "link down"
  source_type = "log"
  match       = "{ \"subject_prefix\": \"logs.syslog\", \"body_contains\": \"down\" }"
  event       = jsonencode({ message = "link down" })
}

resource "serviceradar_role_profile" "on_call" {
  name        = "on call"
  permissions = ["devices.view", "ansible.catalog.view"]
}

data "serviceradar_plugin_package" "http_probe" {
  plugin_id = "http-probe"
  version   = "1.1.0"
}

resource "serviceradar_plugin_assignment" "status_page" {
  agent_uid         = "edge-1"
  plugin_package_id = data.serviceradar_plugin_package.http_probe.id
  params            = jsonencode({ url = "https://status.example.com/health" })
  params_wo         = { api_key = "example-key" }
  params_version    = 1
}
