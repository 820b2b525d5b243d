import {
  to = serviceradar_notification_route.shop
  identity = {
    id = "019b7c41-52e8-7a06-b3d9-6f1e08c4a257"
  }
}
