data "serviceradar_alert_rule" "link_flaps" {
  name = "link flaps"
}

output "threshold" {
  value = data.serviceradar_alert_rule.link_flaps.threshold
}
