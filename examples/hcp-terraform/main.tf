# A root module that carries the provider with it, for runners on which nothing can be installed.
#
#   1. Run ./bundle.sh on the release's zips, and put your CA's certificate in ca.pem.
#   2. Commit terraform.d/, .terraform.lock.hcl and ca.pem.
#   3. In the workspace, set the Terraform variable endpoint, and the environment variables SERVICERADAR_CLIENT_ID,
#      SERVICERADAR_CLIENT_SECRET (sensitive) and, behind a proxy, HTTPS_PROXY and NO_PROXY.
terraform {
  required_version = ">= 1.11"
  required_providers {
    serviceradar = { source = "terraform.local/serviceradar/serviceradar" }
  }
}

variable "endpoint" {
  description = "The server, as the runner or its proxy reaches it."
  type        = string
}

provider "serviceradar" {
  endpoint       = var.endpoint
  ca_certificate = file("${path.module}/ca.pem")
}

# Nobody has a shell on a remote runner, so the run itself says which step of the connection fails.
data "serviceradar_connection" "runner" {
  lifecycle {
    postcondition {
      condition     = self.ok
      error_message = self.summary
    }
  }
}

resource "serviceradar_ansible_repository" "playbooks" {
  name    = "Playbooks"
  git_url = "https://git.example.com/ops/playbooks.git"

  depends_on = [data.serviceradar_connection.runner]
}
