# Takes the alerts of checks that have alert_labels = { team = "shop" }. The channels are made in the UI.
resource "serviceradar_notification_route" "shop" {
  name         = "Shop team"
  match_labels = { team = "shop" }
  steps = [
    { channels = ["shop-oncall"] },
    { delay_seconds = 900, channels = ["ops-manager"] },
  ]
}
