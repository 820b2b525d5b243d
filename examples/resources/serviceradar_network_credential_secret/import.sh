# By UUID
terraform import serviceradar_network_credential_secret.core_switches 3f2b8c1e-5a47-4d09-9c36-7e1f0a8b2d54

# By name, if only one has it
terraform import serviceradar_network_credential_secret.core_switches 'name:core switches'
