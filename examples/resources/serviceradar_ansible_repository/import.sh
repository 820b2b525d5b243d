# By UUID
terraform import serviceradar_ansible_repository.playbooks 1a6c3d95-e82f-47b0-a4d1-6f08b7c25e39

# By name
terraform import serviceradar_ansible_repository.playbooks 'name:playbooks'
