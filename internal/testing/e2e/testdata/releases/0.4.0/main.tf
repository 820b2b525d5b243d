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

resource "serviceradar_edge_site" "branch" {
  name = "Branch office"
}

resource "serviceradar_edge_site" "depot" {
  name = "Depot"
  slug = "depot-1"
}

resource "serviceradar_user" "on_call" {
  email               = "On-Call@example.com"
  display_name        = "On call"
  role                = "operator"
  role_profile_id     = serviceradar_role_profile.on_call.id
  local_login_enabled = false
  password_wo         = "an example password"
}

resource "serviceradar_authorization_settings" "sso" {
  default_role = "helpdesk"
  role_mappings = [
    { source = "groups", value = "network-operators", role = "operator", role_profile_id = serviceradar_role_profile.on_call.id },
    { source = "claim", claim = "department", value = "noc", role = "Viewer" },
  ]
}

resource "serviceradar_declarative_check" "http" {
  slug = "http"
  name = "Shop front page"
  http = {
    url                  = "https://shop.example.com/healthz"
    method               = "POST"
    headers              = { Accept = "application/json" }
    body                 = "{\"ping\": true}\n"
    expected_statuses    = [200, 204]
    follow_redirects     = false
    warn_latency_ms      = 800
    crit_latency_ms      = 2000
    credential_secret_id = serviceradar_network_credential_secret.awx.id
    credential_kind      = "bearer"
    agent_id             = "edge-1"
    timeout_ms           = 4000
  }
  alert_policy = { open_on_statuses = [] }
}

resource "serviceradar_alert_rule" "http" {
  name      = "Shop is down"
  signal    = "event"
  match     = serviceradar_declarative_check.http.alert_match
  group_by  = serviceradar_declarative_check.http.alert_group_by
  threshold = 1
}

resource "serviceradar_declarative_check" "plain" {
  slug = "plain"
  name = "Status page"
  http = { url = "https://status.example.com", agent_id = "edge-1" }
}

resource "serviceradar_declarative_check" "tls" {
  slug     = "tls"
  name     = "Shop certificate"
  tls      = { host = "192.0.2.10", port = 8443, sni = "shop.example.com", warn_days = 21, crit_days = 5, agent_id = "edge-1" }
  schedule = { interval_seconds = 3600 }
}

resource "serviceradar_declarative_check" "tcp" {
  slug         = "tcp"
  name         = "Database port"
  tcp          = { host = "192.0.2.11", port = "5432", warn_latency_ms = 200, agent_id = "edge-1" }
  alert_policy = { open_on_statuses = ["down", "degraded"], cooldown_seconds = 60 }
}

resource "serviceradar_declarative_check" "dns" {
  slug  = "dns"
  name  = "Shop name"
  state = "disabled"
  dns   = { hostname = "shop.example.com", nameserver = "192.0.2.53:53", record_type = "aaaa", agent_id = "edge-1" }
}

resource "serviceradar_declarative_check" "probes" {
  slug        = "probes"
  name        = "Every probe"
  description = "One node of each kind that an agent runs."

  schedule       = { interval_seconds = 600, timeout_seconds = 120, jitter_seconds = 0 }
  target_binding = { mode = "singleton", host = "192.0.2.10", port = 443, url = "https://shop.example.com", metadata = jsonencode({ site = "hq" }) }
  inputs = [
    { key = "path", type = "string", default = "healthz", label = "Path", description = "What is requested." },
    { key = "retries", type = "integer", default = 2, min = 0, max = 10 },
    { key = "ratio", type = "number", default = 0.5, max = 99.5 },
  ]
  parameter_overrides = { path = "ready", retries = 3 }
  credential_slots    = [{ slot = "api", kind = "bearer", required = true, label = "API" }, { slot = "other" }]
  credential_bindings = [
    { slot = "api", credential_secret_id = serviceradar_network_credential_secret.awx.id },
    { slot = "other", credential_rule_id = serviceradar_network_credential_rule.awx.id },
  ]
  alert_policy = {
    emit_ocsf_transition = true, open_on_statuses = ["down"], priority = 2, threshold = 1
    window_seconds       = 120, cooldown_seconds = 300, renotify_seconds = 21600
  }
  ui_layout = { nodes = { request = { x = 10, y = 20.5, width = 200 } }, viewport = jsonencode({ zoom = 1 }) }

  nodes = [
    { id = "request", label = "Request", http_request = {
      url             = "https://shop.example.com/{{inputs.path}}", headers = { Accept = "*/*" }, expected_statuses = [200]
      credential_slot = "api", agent_id = "edge-1", timeout_ms = 3000
    } },
    { id = "journey", http_journey = { agent_id = "edge-1", steps = [
      { id = "first", url = "https://shop.example.com/cart", method = "POST", body = "item=1", extract = jsonencode([{ name = "cart", path = "$.id" }]) },
      { url = "https://shop.example.com/cart/{{vars.cart}}", expected_statuses = [200], credential_slot = "other" },
    ] } },
    { id = "port", tcp_connect = { host = "192.0.2.11", port = 5432, agent_id = "edge-1" } },
    { id = "certificate", tls_handshake = { host = "192.0.2.10", sni = "shop.example.com", min_days_remaining = 7, agent_id = "edge-1" } },
    { id = "name", dns_lookup = { hostname = "shop.example.com", nameserver = "192.0.2.53:53", agent_id = "edge-1" } },
    { id = "version", extract_field = { source_type = "jsonpath", expression = "$.version", cast = "integer", output_key = "version" } },
    { id = "recent", threshold_assert = { warn = { op = "<", value = 3 }, crit = { op = "in", value = jsonencode([0, 1]) }, pass_verdict = "current" } },
    { id = "decide", decision_table = {
      inputs = [for id in ["request", "journey", "port", "certificate", "name", "recent"] : { key = id, source_node_id = id, field = "status" }]
      rules = [
        { match = { for id in ["request", "journey", "port", "certificate", "name", "recent"] : id => "healthy" }, status = "healthy", verdict = "up" },
        { match = { request = "healthy", recent = jsonencode(["degraded", "unknown"]) }, status = "degraded", verdict = "old", summary = "An old version answers." },
        { match = {}, status = "down", verdict = "down" },
      ]
    } },
    { id = "out", alert_output = { verdict_map = { down = "outage" }, summary_template = "The shop is {{status}}." } },
  ]
  edges = concat(
    [{ id = "e1", source = "request", source_handle = "signal", target = "version", target_handle = "in" }],
    [for pair in [["version", "recent"], ["decide", "out"]] : { id = null, source = pair[0], source_handle = null, target = pair[1], target_handle = null }],
    [for id in ["request", "journey", "port", "certificate", "name", "recent"] : { id = null, source = id, source_handle = null, target = "decide", target_handle = null }],
  )
}

resource "serviceradar_declarative_check" "signals" {
  slug           = "signals"
  name           = "Every server signal"
  target_binding = { mode = "srql_devices", scope_query = "in:devices" }
  alert_policy   = { emit_ocsf_transition = false }

  nodes = [
    { id = "stale", srql_query = { query = "in:devices is_available:false", limit = 50, timeout_ms = 2000, result_mode = "count" } },
    { id = "storage", platform_posture = { evaluator = "storage.entitlement_utilization" } },
    { id = "seen", vantage_point = { agent_id = "edge-1", max_age_seconds = 600 } },
    { id = "patched", device_metadata = { path = "patched" } },
    { id = "few", threshold_assert = { field = "count", crit = { op = ">", value = 10 } } },
    { id = "room", threshold_assert = { field = "utilization_percent", warn = { op = ">=", value = 80.5 } } },
    { id = "decide", decision_table = {
      inputs = [
        { key = "few", source_node_id = "few", field = "status" }, { key = "room", source_node_id = "room", field = "status" },
        { key = "seen", source_node_id = "seen", max_age_seconds = 900 }, { key = "patched", source_node_id = "patched" },
      ]
      rules = [
        { match = { few = "healthy", room = "healthy", seen = "available", patched = "*" }, status = "healthy", verdict = "healthy" },
        { match = {}, status = "down", verdict = "down" },
      ]
    } },
    { id = "out", alert_output = {} },
  ]
  edges = [
    { source = "stale", target = "few" }, { source = "storage", target = "room" }, { source = "few", target = "decide" },
    { source = "room", target = "decide" }, { source = "seen", target = "decide", target_handle = "in:seen" },
    { source = "patched", target = "decide" }, { source = "decide", target = "out" },
  ]
}

resource "serviceradar_declarative_check" "services" {
  slug           = "services"
  name           = "Two services"
  tcp            = { host = "{{target.host}}", port = 22, agent_id = "edge-1" }
  target_binding = { mode = "service_targets", target_ids = ["a", "b"], host = "192.0.2.12" }
  alert_policy   = { open_on_statuses = [] }
}

resource "serviceradar_declarative_check" "shop" {
  slug = "shop"
  name = "Shop"
  http = {
    url              = "https://shop.example.com/healthz"
    agent_id         = "edge-1"
    headers          = tomap({ X-Tenant = "shop" })
    expected_body    = "ok"
    expected_json    = { "$.status" = "ok" }
    expected_headers = { Content-Type = "application/json" }
    warn_latency_ms  = 800
  }
  alert_labels   = { team = "shop" }
  alert_severity = "emergency"
}

resource "serviceradar_notification_route" "shop" {
  name             = "Shop team"
  priority         = 10
  match_labels     = { team = "shop" }
  match_severities = ["critical", "emergency"]
  steps = [
    { channels = ["shop-oncall"] },
    { delay_seconds = 900, channels = ["ops-manager"], condition = "always" },
  ]
  repeat_count            = 2
  repeat_interval_seconds = 86400
}

resource "serviceradar_notification_route" "throttled" {
  name             = "Network team"
  priority         = 20
  match_expression = jsonencode({ any = [{ "alert.metadata.team" = "network" }, { field = "alert.title", contains = "link" }] })
  throttle_seconds = 600
  steps            = [{ channels = ["ops-manager"] }]
  resolve_notifies = false
}

resource "serviceradar_notification_route" "rest" {
  name                 = "Everything else"
  priority             = 1000
  escalation_policy_id = serviceradar_notification_route.shop.escalation_policy_id
}

resource "serviceradar_declarative_check" "heartbeat" {
  slug         = "edge-1"
  name         = "Agent edge-1"
  heartbeat    = { check = serviceradar_declarative_check.shop.slug, max_age_seconds = 1800 }
  alert_labels = { team = "shop" }
  runbook_url  = "https://wiki.example.com/runbooks/agents"
}
