data "serviceradar_ansible_repository" "playbooks" {
  name = "playbooks"
}

# Fails unless a sync since the repository's last change is ok within five minutes.
data "serviceradar_ansible_repository_sync" "playbooks" {
  repository_id = data.serviceradar_ansible_repository.playbooks.id
  wait          = true
  timeout       = "5m"
}

output "sync" {
  value = data.serviceradar_ansible_repository_sync.playbooks.summary
}
