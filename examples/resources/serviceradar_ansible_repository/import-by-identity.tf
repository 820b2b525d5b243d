import {
  to = serviceradar_ansible_repository.playbooks
  identity = {
    id = "1a6c3d95-e82f-47b0-a4d1-6f08b7c25e39"
  }
}
