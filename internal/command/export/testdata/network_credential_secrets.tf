import {
  to = serviceradar_network_credential_secret.cafe_reader
  id = "00000000-0000-4000-8000-000000000001"
}

# The material stays on the server. To rotate it from here, set values_wo
# from an ephemeral value and add values_version = 1; raise that for each later rotation.
resource "serviceradar_network_credential_secret" "cafe_reader" {
  name                = "Café reader"
  credential_provider = "awx"
  auth_method         = "bearer_token"
}
