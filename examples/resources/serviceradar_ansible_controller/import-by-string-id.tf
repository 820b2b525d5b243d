import {
  to = serviceradar_ansible_controller.awx
  id = "name:awx" # or the UUID
}
