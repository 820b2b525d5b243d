# By UUID
terraform import serviceradar_role_profile.on_call 92d5b1f8-3e60-49a7-bc14-8e2f6a0d7c53

# By name
terraform import serviceradar_role_profile.on_call 'name:on call'
