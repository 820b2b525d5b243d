# Material goes from another provider's ephemeral resource to ServiceRadar, and into neither plan nor state.
# The tls provider stands in for a secret store here. With Vault, OpenBao or Delinea Secret Server, put that
# provider's ephemeral resource in its place. A data source would not do: its result is written to state.
terraform {
  required_version = ">= 1.11"
  required_providers {
    serviceradar = { source = "terraform.local/serviceradar/serviceradar" }
    tls          = { source = "hashicorp/tls", version = ">= 4.1" }
  }
}

variable "key_version" {
  description = "Raise it when the store holds new material. Terraform keeps nothing by which it could notice."
  type        = number
  default     = 1
}

ephemeral "tls_private_key" "console" {
  algorithm = "ED25519"
}

resource "serviceradar_network_credential_secret" "console" {
  name                = "Proxmox console"
  credential_provider = "proxmox"
  auth_method         = "ssh_private_key"
  values_version      = var.key_version
  values_wo = {
    username    = "monitor"
    private_key = ephemeral.tls_private_key.console.private_key_openssh
  }
}
