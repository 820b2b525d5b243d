# Channels are made in ServiceRadar's UI, so the route stands here and not in the module.
resource "serviceradar_notification_route" "site" {
  name         = "qa site"
  match_labels = { site = "qa" }
  steps        = [{ channels = ["qa-chat"] }]
}

# Read only by the pipeline's verify step, so that an outage neither blocks a change nor counts as drift.
data "serviceradar_declarative_check_status" "site" {
  for_each = var.verify_timeout == null ? {} : module.site.check_slugs

  slug    = each.value
  wait    = true
  timeout = var.verify_timeout
}
