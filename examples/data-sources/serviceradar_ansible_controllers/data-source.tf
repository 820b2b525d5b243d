data "serviceradar_ansible_controllers" "enabled" {
  enabled = true
}

output "controller_health" {
  value = { for controller in data.serviceradar_ansible_controllers.enabled.items : controller.name => controller.status }
}
