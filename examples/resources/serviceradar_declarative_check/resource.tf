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
}

resource "serviceradar_declarative_check" "certificate" {
  slug         = "shop-certificate"
  name         = "Shop certificate"
  schedule     = { interval_seconds = 3600 }
  tls          = { host = "shop.example.com", agent_id = "edge-1", warn_days = 21 }
  alert_labels = { team = "shop" }
}

# What no shorthand covers is written as a graph.
resource "serviceradar_declarative_check" "offline" {
  slug = "lab-offline"
  name = "Lab availability"
  nodes = [
    { id = "query", srql_query = { query = "in:devices tags.site:lab is_available:false", result_mode = "count" } },
    { id = "limit", threshold_assert = { field = "count", crit = { op = ">", value = 5 } } },
    { id = "out", alert_output = {} },
  ]
  edges        = [{ source = "query", target = "limit" }, { source = "limit", target = "out" }]
  alert_labels = { team = "lab" }
}
