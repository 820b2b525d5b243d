data "serviceradar_event_rule" "link_down" {
  name = "promote link down"
}

output "match" {
  value = jsondecode(data.serviceradar_event_rule.link_down.match)
}
