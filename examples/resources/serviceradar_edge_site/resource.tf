resource "serviceradar_edge_site" "harbour" {
  name = "Harbour office"
  slug = "harbour" # left out, it would be "harbour-office"
}
