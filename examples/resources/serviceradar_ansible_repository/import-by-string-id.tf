import {
  to = serviceradar_ansible_repository.playbooks
  id = "name:playbooks" # or the UUID
}
