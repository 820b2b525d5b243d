data "serviceradar_ansible_repository" "playbooks" {
  name = "playbooks"
}

# Fails unless a sync since the repository's last change is ok within its sync interval and five minutes more.
data "serviceradar_ansible_repository_sync" "playbooks" {
  repository_id = data.serviceradar_ansible_repository.playbooks.id
  wait          = true
}

output "sync" {
  value = data.serviceradar_ansible_repository_sync.playbooks.summary
}
