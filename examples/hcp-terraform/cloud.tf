terraform {
  cloud {
    hostname     = "tfe.example.com" # leave it out for HCP Terraform
    organization = "example"

    workspaces {
      name = "serviceradar"
    }
  }
}
