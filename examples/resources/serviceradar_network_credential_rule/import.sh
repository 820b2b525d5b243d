# By UUID
terraform import serviceradar_network_credential_rule.lab_switches 8d41f6a2-0c3b-4e75-b918-52a7c9e03f6d

# By name, if only one has it
terraform import serviceradar_network_credential_rule.lab_switches 'name:lab switches'
