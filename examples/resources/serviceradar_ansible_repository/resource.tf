resource "serviceradar_ansible_repository" "playbooks" {
  name        = "playbooks"
  description = "The network team's playbooks."
  git_url     = "https://git.example.com/network/playbooks.git"
  git_ref     = "stable"

  sync_interval_seconds = 1800
}
