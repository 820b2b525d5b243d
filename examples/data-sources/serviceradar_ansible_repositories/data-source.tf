data "serviceradar_ansible_repositories" "all" {}

output "sync_statuses" {
  value = { for repository in data.serviceradar_ansible_repositories.all.items : repository.name => repository.last_sync_status }
}
