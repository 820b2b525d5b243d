variable "status_page_key" {
  description = "The API key with which the plugin reads the status page."
  type        = string
  sensitive   = true
  ephemeral   = true
}

data "serviceradar_plugin_package" "http_probe" {
  plugin_id = "http-probe"
  version   = "1.1.0"
}

resource "serviceradar_plugin_assignment" "status_page" {
  agent_uid         = "edge-1"
  plugin_package_id = data.serviceradar_plugin_package.http_probe.id
  interval_seconds  = 120

  params = jsonencode({ url = "https://status.example.com/health" })

  # Parameters that the package marks as secret. Raise params_version to send new ones.
  params_wo      = { api_key = var.status_page_key }
  params_version = 1
}
