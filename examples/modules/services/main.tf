terraform {
  required_providers {
    serviceradar = { source = "terraform.local/serviceradar/serviceradar" }
  }
}

variable "services" {
  description = "What to watch, by slug. Each service has a team, and one of http, tls, tcp, dns and heartbeat."
  default     = {}
  type = map(object({
    team = string
    http = optional(object({ url = string, agent_id = string, expected_statuses = optional(list(number)), warn_latency_ms = optional(number) }))
    tls  = optional(object({ host = string, agent_id = string, sni = optional(string), warn_days = optional(number) }))
    tcp  = optional(object({ host = string, port = number, agent_id = string }))
    dns  = optional(object({ hostname = string, nameserver = string, agent_id = string }))

    heartbeat   = optional(object({ check = string, max_age_seconds = optional(number) }))
    runbook_url = optional(string)
  }))
}

variable "channels" {
  description = "The channel that each team is paged on."
  default     = { shop = "shop-oncall" }
  type        = map(string)
}

resource "serviceradar_declarative_check" "this" {
  for_each = var.services

  slug         = each.key
  name         = each.key
  http         = each.value.http
  tls          = each.value.tls
  tcp          = each.value.tcp
  dns          = each.value.dns
  heartbeat    = each.value.heartbeat
  runbook_url  = each.value.runbook_url
  alert_labels = { team = each.value.team }
}

resource "serviceradar_notification_route" "this" {
  for_each = var.channels

  name         = "Team ${each.key}"
  match_labels = { team = each.key }
  steps        = [{ channels = [each.value] }]
}
