# Five link-down events from one device within ten minutes raise an alert.
resource "serviceradar_alert_rule" "link_flaps" {
  name     = "link flaps"
  signal   = "event"
  match    = jsonencode({ body_contains = "link down" })
  group_by = ["host.name"]

  threshold      = 5
  window_seconds = 600
  bucket_seconds = 60

  alert = jsonencode({
    title    = "A link is flapping"
    severity = "warning"
  })
}
