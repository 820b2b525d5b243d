import {
  to = serviceradar_declarative_check.certificate
  id = "shop-certificate"
}
