data "serviceradar_notification_route" "shop" {
  name = "Shop team"
}

output "shop_policy" {
  value = data.serviceradar_notification_route.shop.escalation_policy_id
}
