# Read only on request, so that an outage of AWX or Git neither blocks a change nor counts as drift.

data "serviceradar_ansible_repository_sync" "playbooks" {
  count = var.verify_timeout == null ? 0 : 1

  repository_id = serviceradar_ansible_repository.playbooks.id
  wait          = true
  timeout       = var.verify_timeout
}

data "serviceradar_ansible_controller_readiness" "awx" {
  count = var.verify_timeout == null ? 0 : 1

  controller_id = serviceradar_ansible_controller.awx.id
  wait          = true
  timeout       = var.verify_timeout
}
