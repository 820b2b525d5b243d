# One site: its automation, an alert, and the access of whoever is on call.

resource "serviceradar_network_credential_secret" "awx" {
  name                = "${var.name} AWX token"
  credential_provider = "awx"
  auth_method         = "bearer_token"
  values_wo           = { api_token = var.awx_token }
  values_version      = var.awx_token_version
  deletion_protection = var.deletion_protection
}

resource "serviceradar_network_credential_rule" "automation" {
  name                = "${var.name} automation"
  credential_provider = "awx"
  auth_method         = "bearer_token"
  purpose             = "automation_execution"
  target_query        = "in:devices tags.site:${var.name}"
  scope_type          = "agent"
  scope_value         = var.agent_id
  secret_id           = serviceradar_network_credential_secret.awx.id
  enabled             = var.enabled
}

resource "serviceradar_ansible_controller" "awx" {
  name                      = "${var.name} AWX"
  base_url                  = var.awx_url
  agent_id                  = var.agent_id
  sync_credential_secret_id = serviceradar_network_credential_secret.awx.id
  enabled                   = var.enabled
}

resource "serviceradar_ansible_repository" "playbooks" {
  name    = "${var.name} playbooks"
  git_url = var.playbooks.url
  git_ref = var.playbooks.ref
}

# An API key cannot manage these three: the provider needs client_id and client_secret, or api_token.

# Alert rules do not see logs, so an event rule turns each failed login into an event to count.
resource "serviceradar_event_rule" "failed_login" {
  name = "${var.name} failed login"
  match = jsonencode({
    body_contains             = "authentication failure"
    resource_attribute_equals = { site = var.name }
  })
  event = jsonencode({ log_name = "auth.failure", alert = false })
}

resource "serviceradar_alert_rule" "failed_logins" {
  name           = "${var.name} failed logins"
  signal         = "event"
  threshold      = var.failed_login_threshold
  window_seconds = 600
  group_by       = ["service_name"]
  match = jsonencode({
    subject_prefix            = "auth.failure"
    resource_attribute_equals = { site = var.name }
  })
  alert = jsonencode({ title = "Repeated failed logins at ${var.name}", severity = "warning", metadata = local.alert_labels })

  # The default of 300 would drop the page for a second burst that comes within five minutes.
  cooldown_seconds = 0
}

resource "serviceradar_role_profile" "on_call" {
  name                = "${var.name} on call"
  permissions         = ["ansible.catalog.view", "devices.view", "observability.rules.view"]
  deletion_protection = var.deletion_protection
}
