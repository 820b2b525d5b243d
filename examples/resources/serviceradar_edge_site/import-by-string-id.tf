import {
  to = serviceradar_edge_site.harbour
  id = "name:Harbour office" # or the UUID
}
