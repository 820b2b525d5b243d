data "serviceradar_plugin_packages" "staged" {
  status = "staged"
}

output "awaiting_approval" {
  value = [for package in data.serviceradar_plugin_packages.staged.items : "${package.plugin_id} ${package.version}"]
}
