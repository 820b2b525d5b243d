data "serviceradar_notification_channel" "oncall" {
  name = "shop-oncall"
}

output "oncall_health" {
  value = data.serviceradar_notification_channel.oncall.health
}
