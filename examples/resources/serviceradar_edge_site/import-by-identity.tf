import {
  to = serviceradar_edge_site.harbour
  identity = {
    id = "b7e04d59-1a62-4c38-9f70-6d3a85c1e2b4"
  }
}
