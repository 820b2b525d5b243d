data "serviceradar_declarative_checks" "running" {
  state = "enabled"
}

output "own_checks" {
  value = [for check in data.serviceradar_declarative_checks.running.items : check.slug if !check.managed]
}
