import {
  to = serviceradar_declarative_check.by_hand
  identity = {
    slug = "shop-certificate"
  }
}
