data "serviceradar_ansible_repository" "playbooks" {
  name = "playbooks"
}

# To run it by itself: terraform apply -invoke=action.serviceradar_ansible_repository_sync.playbooks
action "serviceradar_ansible_repository_sync" "playbooks" {
  config {
    repository_id = data.serviceradar_ansible_repository.playbooks.id
    wait          = true
    timeout       = "5m"
  }
}

variable "playbooks_commit" {
  description = "The commit that the repository's branch is at."
  type        = string
}

# Syncs whenever the pipeline passes a new commit.
resource "terraform_data" "playbooks_commit" {
  input = var.playbooks_commit

  lifecycle {
    action_trigger {
      events  = [after_create, after_update]
      actions = [action.serviceradar_ansible_repository_sync.playbooks]
    }
  }
}
