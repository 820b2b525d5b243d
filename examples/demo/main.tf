# What `make demo` applies. The endpoint, the CA and the API credential come from SERVICERADAR_* variables.
terraform {
  required_providers {
    serviceradar = { source = "terraform.local/serviceradar/serviceradar" }
  }
}

variable "team" {
  type    = string
  default = "shop"
}

variable "on_call" {
  description = "A channel, made in ServiceRadar's UI."
  type        = string
  default     = "shop-oncall"
}

resource "serviceradar_declarative_check" "shop" {
  slug = "shop"
  name = "Shop"
  http = {
    url           = "https://shop.example.com/healthz"
    agent_id      = "edge-1"
    expected_json = { "$.status" = "ok" }
  }
  alert_labels = { team = var.team }
}

resource "serviceradar_notification_route" "shop" {
  name         = "Shop team"
  match_labels = { team = "shop" }
  steps = [
    { channels = [var.on_call] },
    { delay_seconds = 900, channels = ["ops-manager"] },
  ]
}
