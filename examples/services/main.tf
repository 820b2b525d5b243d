terraform {
  required_providers {
    serviceradar = { source = "terraform.local/serviceradar/serviceradar" }
  }
}

module "services" {
  source = "../modules/services"

  services = yamldecode(file("${path.module}/services.yaml"))
  channels = { shop = "shop-oncall", platform = "ops-manager" }
}
