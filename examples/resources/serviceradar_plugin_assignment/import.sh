# By UUID
terraform import serviceradar_plugin_assignment.status_page 70fa4e13-9b2c-4d86-a5e7-d48c20b6913f

# By the agent's UID, if the agent has only one assignment
terraform import serviceradar_plugin_assignment.status_page 'name:edge-1'
