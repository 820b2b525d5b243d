# IDs only: an output of a status or a timestamp would make every scheduled plan show a change.

output "controller_id" {
  description = "The controller's UUID."
  value       = serviceradar_ansible_controller.awx.id
}

output "repository_id" {
  description = "The repository's UUID."
  value       = serviceradar_ansible_repository.playbooks.id
}

output "on_call_profile_id" {
  description = "The role profile to give to whoever is on call."
  value       = serviceradar_role_profile.on_call.id
}
