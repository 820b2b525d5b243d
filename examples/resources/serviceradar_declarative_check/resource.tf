# Raises a critical alert when the shop is down, and a warning when it is slow.
resource "serviceradar_declarative_check" "shop" {
  slug = "shop"
  name = "Shop"
  http = {
    url             = "https://shop.example.com/healthz"
    agent_id        = "edge-1"
    expected_json   = { "$.status" = "ok" }
    warn_latency_ms = 800
  }
  alert_labels = { team = "shop" }
  runbook_url  = "https://wiki.example.com/runbooks/shop"
}

resource "serviceradar_declarative_check" "certificate" {
  slug         = "shop-certificate"
  name         = "Shop certificate"
  schedule     = { interval_seconds = 3600 }
  tls          = { host = "192.0.2.10", sni = "shop.example.com", agent_id = "edge-1", warn_days = 21 }
  alert_labels = { team = "shop" }
}

# Raises an alert when the shop's check stops reporting, as it does when its agent dies.
resource "serviceradar_declarative_check" "edge" {
  slug         = "edge-1"
  name         = "Agent edge-1"
  heartbeat    = { check = serviceradar_declarative_check.shop.slug, max_age_seconds = 900 }
  alert_labels = { team = "shop" }
}

# What no shorthand covers is written as a graph.
resource "serviceradar_declarative_check" "offline" {
  slug = "lab-offline"
  name = "Lab availability"
  nodes = [
    { id = "query", srql_query = { query = "in:devices tags.site:lab is_available:false stats:\"count() as n\"" } },
    { id = "limit", threshold_assert = { field = "first_row.n", crit = { op = ">", value = 5 } } },
    { id = "out", alert_output = {} },
  ]
  edges        = [{ source = "query", target = "limit" }, { source = "limit", target = "out" }]
  alert_labels = { team = "lab" }
}
