data "serviceradar_connection" "this" {
  skip = ["role_profiles"]
}

output "connection" {
  value = data.serviceradar_connection.this.summary
}
