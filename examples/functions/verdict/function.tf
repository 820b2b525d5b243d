locals {
  shop = { http = { url = "https://shop.example.com/healthz", warn_latency_ms = 800 } }
}

# "degraded"
output "when_slow" {
  value = provider::serviceradar::verdict(local.shop, { latency_ms = 900 }).status
}
