resource "serviceradar_role_profile" "on_call" {
  name        = "on call"
  description = "Sees devices and playbooks, and can adjust rules during an incident."

  permissions = [
    "ansible.catalog.view",
    "devices.view",
    "observability.rules.update",
    "observability.rules.view",
  ]
}
