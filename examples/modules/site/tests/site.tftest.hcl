# These create objects on the server in the SERVICERADAR_* variables, and then destroy them.
# The destroy waits until the controller's last probe lets go of the secret, which takes up to 300 s.

variables {
  name              = "module-test"
  agent_id          = "edge-1"
  awx_url           = "https://awx.example.com"
  awx_token         = "example-token"
  awx_token_version = 1
  playbooks         = { url = "https://git.example.com/ops/module-test.git" }
}

run "refuses_a_name_that_would_widen_the_query" {
  command = plan

  variables {
    name = "lab in:devices"
  }

  expect_failures = [var.name]
}

run "creates_the_site" {
  assert {
    condition     = serviceradar_network_credential_rule.automation.target_query == "in:devices tags.site:module-test"
    error_message = "The rule must cover this site's devices only."
  }

  assert {
    condition     = serviceradar_network_credential_rule.automation.tls_policy == "verify"
    error_message = "The rule must verify devices' certificates."
  }

  assert {
    condition     = jsondecode(serviceradar_alert_rule.failed_logins.match).resource_attribute_equals.site == "module-test"
    error_message = "The alert must count this site's logs only."
  }

  assert {
    condition     = alltrue([for check in serviceradar_declarative_check.device : check.alert_labels.site == "module-test"])
    error_message = "Each device's alert must name this site."
  }

  assert {
    condition     = alltrue([for key in serviceradar_role_profile.on_call.permissions : endswith(key, ".view")])
    error_message = "The on-call profile must be read-only."
  }
}

run "rotates_and_becomes_ready" {
  variables {
    awx_token         = "example-token-two"
    awx_token_version = 2
    verify_timeout    = "2m"
  }

  assert {
    condition     = serviceradar_network_credential_secret.awx.values_version == 2
    error_message = "The secret must follow awx_token_version."
  }

  assert {
    condition     = data.serviceradar_ansible_repository_sync.playbooks[0].synced && data.serviceradar_ansible_controller_readiness.awx[0].ready
    error_message = "The repository must sync, and the controller be ready."
  }
}

run "switches_off_so_that_it_can_be_destroyed" {
  variables {
    awx_token_version = 2
    enabled           = false
  }

  assert {
    condition     = !serviceradar_network_credential_rule.automation.enabled && !serviceradar_ansible_controller.awx.enabled
    error_message = "The rule and the controller must be off."
  }
}
