# Five link-down events from one device within ten minutes raise an alert.
# A serviceradar_event_rule makes those events from logs, which alert rules do not see.
# A serviceradar_declarative_check needs no rule like this: it keeps its own.
resource "serviceradar_alert_rule" "link_flaps" {
  name     = "link flaps"
  signal   = "event"
  match    = jsonencode({ subject_prefix = "network.link" })
  group_by = ["service_name"]

  threshold      = 5
  window_seconds = 600
  bucket_seconds = 60

  alert = jsonencode({
    title    = "A link is flapping"
    severity = "warning"
  })
}
