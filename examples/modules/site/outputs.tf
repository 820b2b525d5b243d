# IDs and names only: an output of a status or a timestamp would make every scheduled plan show a change.

output "controller_id" {
  description = "The controller's UUID."
  value       = serviceradar_ansible_controller.awx.id
}

output "repository_id" {
  description = "The repository's UUID."
  value       = serviceradar_ansible_repository.playbooks.id
}

output "on_call_profile_id" {
  description = "The role profile for whoever is on call. The root maps an SSO group to it, since all sites share one list of mappings."
  value       = serviceradar_role_profile.on_call.id
}

output "check_slugs" {
  description = "The slug of each device's check, by the device's uid."
  value       = { for uid, check in serviceradar_declarative_check.device : uid => check.slug }
}
