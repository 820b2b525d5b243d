import {
  to = serviceradar_ansible_controller.awx
  identity = {
    id = "c57e09b4-71d8-4a23-8f60-1b9d3e6a4c82"
  }
}
