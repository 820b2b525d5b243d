import {
  to = serviceradar_edge_site.north_depot
  id = "00000000-0000-4000-8000-000000000007"
}

resource "serviceradar_edge_site" "north_depot" {
  name = "North depot"
  slug = "north-depot"
}
