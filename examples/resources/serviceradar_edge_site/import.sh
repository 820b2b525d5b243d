# By UUID
terraform import serviceradar_edge_site.harbour b7e04d59-1a62-4c38-9f70-6d3a85c1e2b4

# By name, if no other site has it
terraform import serviceradar_edge_site.harbour 'name:Harbour office'
