data "serviceradar_notification_channels" "all" {}

output "failing_channels" {
  value = [for channel in data.serviceradar_notification_channels.all.items : channel.name if channel.health == "failing"]
}
