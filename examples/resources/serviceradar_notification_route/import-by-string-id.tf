import {
  to = serviceradar_notification_route.shop
  id = "name:Shop team" # or the UUID
}
