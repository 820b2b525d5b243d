resource "serviceradar_declarative_check" "shop" {
  slug         = "shop"
  name         = "Shop"
  http         = { url = "https://shop.example.com/healthz", agent_id = "edge-1" }
  alert_labels = { team = "shop" }
}

# The channels are made in ServiceRadar's UI.
resource "serviceradar_notification_route" "shop" {
  name         = "Shop team"
  match_labels = { team = "shop" }
  steps = [
    { channels = ["shop-oncall"] },
    { delay_seconds = 900, channels = ["ops-manager"] },
  ]
}
