resource "serviceradar_declarative_check" "shop" {
  slug = "shop"
  name = "Shop front page"
  http = { url = "https://shop.example.com", agent_id = "edge-1", warn_latency_ms = 800 }

  alert_policy = { open_on_statuses = [] } # the rule below does the alerting
}

resource "serviceradar_alert_rule" "shop" {
  name      = "Shop is down"
  signal    = "event"
  match     = serviceradar_declarative_check.shop.alert_match
  group_by  = serviceradar_declarative_check.shop.alert_group_by
  threshold = 1
}

resource "serviceradar_declarative_check" "by_hand" {
  slug     = "shop-certificate"
  name     = "Shop certificate"
  schedule = { interval_seconds = 3600 }
  nodes = [
    { id = "probe", tls_handshake = { host = "shop.example.com", agent_id = "edge-1" } },
    { id = "days", threshold_assert = { field = "leaf_days_remaining", fail_closed_field = "probe_failed", crit = { op = "<=", value = 7 } } },
    { id = "out", alert_output = {} },
  ]
  edges = [{ source = "probe", target = "days" }, { source = "days", target = "out" }]

  alert_policy = { open_on_statuses = [] }
}
