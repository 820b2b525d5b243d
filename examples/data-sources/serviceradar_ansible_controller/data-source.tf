data "serviceradar_ansible_controller" "awx" {
  name = "awx"
}

output "awx_url" {
  value = data.serviceradar_ansible_controller.awx.base_url
}
