# By UUID
terraform import serviceradar_notification_route.shop 019b7c41-52e8-7a06-b3d9-6f1e08c4a257

# By name
terraform import serviceradar_notification_route.shop 'name:Shop team'
