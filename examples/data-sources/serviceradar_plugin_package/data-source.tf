# Without a version, it finds the highest approved one.
data "serviceradar_plugin_package" "http_probe" {
  plugin_id = "http-probe"
}

output "newest_approved_version" {
  value = data.serviceradar_plugin_package.http_probe.version
}
