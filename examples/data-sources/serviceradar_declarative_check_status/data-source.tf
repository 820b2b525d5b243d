# Fails unless every instance of the check has a recent healthy verdict. After an edit, that takes over five minutes.
data "serviceradar_declarative_check_status" "shop" {
  slug = "shop"
  wait = true
}

output "shop" {
  value = data.serviceradar_declarative_check_status.shop.summary
}
