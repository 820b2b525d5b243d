import {
  to = serviceradar_declarative_check.by_hand
  id = "shop-certificate"
}
