data "serviceradar_ansible_repository" "playbooks" {
  name = "playbooks"
}

# To run it by itself: terraform apply -invoke=action.serviceradar_ansible_repository_sync.playbooks
action "serviceradar_ansible_repository_sync" "playbooks" {
  config {
    repository_id = data.serviceradar_ansible_repository.playbooks.id
    wait          = true
  }
}

variable "playbooks_commit" {
  description = "The commit that the repository's branch is at."
  type        = string
}

# Waits for the next sync whenever the pipeline passes a new commit. That can take a whole sync interval.
resource "terraform_data" "playbooks_commit" {
  input = var.playbooks_commit

  lifecycle {
    action_trigger {
      events  = [after_create, after_update]
      actions = [action.serviceradar_ansible_repository_sync.playbooks]
    }
  }
}
