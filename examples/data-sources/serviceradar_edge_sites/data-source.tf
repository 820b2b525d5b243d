data "serviceradar_edge_sites" "all" {}

output "site_status" {
  value = { for site in data.serviceradar_edge_sites.all.items : site.slug => site.status }
}
