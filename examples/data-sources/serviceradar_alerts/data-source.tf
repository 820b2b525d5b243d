data "serviceradar_alerts" "open" {}

output "unacknowledged" {
  value = [for alert in data.serviceradar_alerts.open.items : alert.title if alert.status != "acknowledged"]
}
