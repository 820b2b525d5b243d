# By UUID
terraform import serviceradar_ansible_controller.awx c57e09b4-71d8-4a23-8f60-1b9d3e6a4c82

# By name
terraform import serviceradar_ansible_controller.awx 'name:awx'
