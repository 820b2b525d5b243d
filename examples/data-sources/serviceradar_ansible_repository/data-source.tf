data "serviceradar_ansible_repository" "playbooks" {
  name = "playbooks"
}

output "git_ref" {
  value = data.serviceradar_ansible_repository.playbooks.git_ref
}
