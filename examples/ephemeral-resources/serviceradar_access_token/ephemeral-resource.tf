# The default provider signs in with client_id and client_secret.
ephemeral "serviceradar_access_token" "read_only" {
  scope = "read"
}

# Any provider that takes a bearer token can be given it. This one can change nothing.
provider "serviceradar" {
  alias     = "read_only"
  api_token = ephemeral.serviceradar_access_token.read_only.access_token
}

data "serviceradar_agents" "all" {
  provider = serviceradar.read_only
}

output "agents" {
  value = data.serviceradar_agents.all.items[*].uid
}
