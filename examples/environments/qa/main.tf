terraform {
  required_version = ">= 1.11"
  required_providers {
    serviceradar = { source = "terraform.local/serviceradar/serviceradar" }
  }

  # Set by TF_HTTP_* variables, with another address for each environment. Any backend that locks will do.
  backend "http" {}
}

# The credential comes from the job's SERVICERADAR_* variables, which no plan records.
provider "serviceradar" {
  endpoint               = var.endpoint
  disable_before_destroy = true
}

module "site" {
  source = "../../modules/site"

  name      = "qa"
  agent_id  = "qa-edge-1"
  awx_url   = "https://awx.qa.example.com"
  playbooks = { url = "https://git.example.com/ops/playbooks.git" }

  awx_token         = var.awx_token
  awx_token_version = 1
  verify_timeout    = var.verify_timeout
}

# A server has one list of mappings, so it stands here and not in the module: a second site adds a line.
# The group's members belong to the identity provider, and get the profile when they sign in.
resource "serviceradar_authorization_settings" "sso" {
  default_role = "viewer"
  role_mappings = [
    { source = "groups", value = "qa-on-call", role_profile_id = module.site.on_call_profile_id },
  ]
}
