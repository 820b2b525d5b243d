import {
  to = serviceradar_workflow.nightly
  id = "nightly"
}

resource "serviceradar_workflow" "nightly" {
  slug     = "nightly"
  name     = "Nightly"
  contacts = ["ops"]
  labels = {
    "for"       = "all"
    "team.name" = "ops"
  }
  nodes = [
    {
      id = "probe"
      tls = {
        host = "a.example.com"
      }
    },
    {
      id = "lookup"
      dns = {
        name = "example.com"
        type = "MX"
      }
    },
  ]
  quotas = {
    dev = {
      most   = 1
      strict = true
    }
    ops = {
      most = 3
    }
  }
  samples = [
    jsonencode({
      a = 1
    }),
    jsonencode({
      b = null
    }),
  ]
  schedule = {
    retry = {
      schedule = {
        type = "doubling"
        name = "slow"
      }
    }
  }
  steps = [
    {
      name     = "first"
      expected = 7
      lane     = "main"
      params = jsonencode({
        a = [true]
        b = 1
      })
    },
    {
      name     = "second"
      expected = false
      lane     = "side"
      type     = "compare"
    },
    {
      name     = "third"
      expected = jsonencode("7")
      lane     = "main"
    },
    {
      name      = "fourth"
      expected  = "up"
      lane      = "main"
      secret_id = serviceradar_network_credential_secret.reader.id
    },
  ]
}
