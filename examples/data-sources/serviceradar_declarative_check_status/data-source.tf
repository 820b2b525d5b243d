# Fails unless every instance of the check has a recent healthy verdict within ten minutes.
data "serviceradar_declarative_check_status" "shop" {
  slug    = "shop"
  wait    = true
  timeout = "10m"
}

output "shop" {
  value = data.serviceradar_declarative_check_status.shop.summary
}
