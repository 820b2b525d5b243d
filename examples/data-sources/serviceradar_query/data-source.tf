data "serviceradar_query" "lab" {
  query = "in:devices tags.site:lab"
}

output "lab_addresses" {
  value = { for device in data.serviceradar_query.lab.rows : device.uid => device.ip if device.ip != null }
}
