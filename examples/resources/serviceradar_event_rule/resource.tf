resource "serviceradar_event_rule" "link_down" {
  name        = "promote link down"
  source_type = "log"

  match = jsonencode({
    subject_prefix = "logs.syslog"
    body_contains  = "changed state to down"
  })

  event = jsonencode({
    message  = "link down"
    log_name = "network.link"
  })
}
