data "serviceradar_declarative_check" "shop" {
  slug = "shop"
}

output "seconds_between_runs" {
  value = data.serviceradar_declarative_check.shop.schedule.interval_seconds
}
