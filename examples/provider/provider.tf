terraform {
  required_version = ">= 1.11"

  required_providers {
    serviceradar = {
      source = "terraform.local/serviceradar/serviceradar"
    }
  }
}

# An ordinary variable, so that a saved plan is bound to its environment.
variable "endpoint" {
  description = "ServiceRadar's address, such as https://serviceradar.example.com."
  type        = string
}

variable "api_token" {
  description = "A bearer token. Being ephemeral, it reaches neither state nor a saved plan."
  type        = string
  sensitive   = true
  ephemeral   = true
}

provider "serviceradar" {
  endpoint  = var.endpoint
  api_token = var.api_token
}
