data "serviceradar_edge_site" "harbour" {
  name = "Harbour office"
  slug = "harbour" # needed only where two sites share the name
}

output "harbour_status" {
  value = data.serviceradar_edge_site.harbour.status
}
