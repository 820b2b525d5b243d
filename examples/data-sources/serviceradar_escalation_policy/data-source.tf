data "serviceradar_escalation_policy" "night" {
  name = "Night shift"
}

resource "serviceradar_notification_route" "emergencies" {
  name                 = "Emergencies"
  priority             = 10
  match_severities     = ["emergency"]
  escalation_policy_id = data.serviceradar_escalation_policy.night.id
}

output "night_repeats" {
  value = data.serviceradar_escalation_policy.night.repeat_count
}
