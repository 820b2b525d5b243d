data "serviceradar_ansible_controller" "awx" {
  name = "awx"
}

# Fails unless a probe since the controller's last change is ok within two minutes.
data "serviceradar_ansible_controller_readiness" "awx" {
  controller_id = data.serviceradar_ansible_controller.awx.id
  wait          = true
  timeout       = "2m"
}

output "readiness" {
  value = data.serviceradar_ansible_controller_readiness.awx.summary
}
