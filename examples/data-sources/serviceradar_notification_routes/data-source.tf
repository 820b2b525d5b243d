data "serviceradar_notification_routes" "all" {}

output "route_priorities" {
  value = { for route in data.serviceradar_notification_routes.all.items : route.name => route.priority }
}
