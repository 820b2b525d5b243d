import {
  to = serviceradar_declarative_check.certificate
  identity = {
    slug = "shop-certificate"
  }
}
