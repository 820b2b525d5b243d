# A check for each of the site's devices, which alerts when it is down. These need client_id and client_secret, or api_token.

data "serviceradar_query" "devices" {
  query = "in:devices tags.site:${var.name}"
}

locals {
  alert_labels = { site = var.name }

  # The key is the uid, so that a new name or address edits a device's check and does not replace it.
  devices = { for device in data.serviceradar_query.devices.rows : device.uid => device if try(device.ip, null) != null }
}

resource "serviceradar_declarative_check" "device" {
  for_each = local.devices

  # A uid can hold characters that a slug cannot.
  slug = "${var.name}-device-${substr(sha256(each.key), 0, 12)}"
  name = "${var.name} ${try(coalesce(each.value.hostname), each.value.ip)}"
  tcp  = { host = each.value.ip, port = var.device_port, agent_id = var.agent_id }

  alert_labels = local.alert_labels
}

# When the agent dies, those checks keep their last verdict. They all run on it, so watching one is enough.
resource "serviceradar_declarative_check" "heartbeat" {
  count = min(length(local.devices), 1)

  slug      = "${var.name}-heartbeat"
  name      = "${var.name} agent ${var.agent_id}"
  heartbeat = { check = values(serviceradar_declarative_check.device)[0].slug }

  alert_labels = local.alert_labels
}
