# The files of carverauto/serviceradar that the contract and the emulator were written from, each with the commit at
# which it was read. `make contract-check UPSTREAM=DIR` lists those that have changed since.
#
# "unknown" means that the file was read at a revision whose commit was not established. A path has "**" where its folder
# was not recorded. Which of these commits are in a release is not known.
prefixes:
  WEB: elixir/web-ng/lib/serviceradar_web_ng_web
  APP: elixir/web-ng/lib/serviceradar_web_ng
  CORE: elixir/serviceradar_core/lib/serviceradar
  RUNNER: go/cmd/wasm-plugins/declarative-check-runner

families:
  every family:
    WEB/router.ex: f816344d
    WEB/ash_json_api_router.ex: 177caca6
    WEB/user_auth.ex: 141852fd
    WEB/plugs/api_auth.ex: 887367c6
    WEB/plugs/confine_narrow_scope.ex: 098354f4
    WEB/plugs/require_configuration_scope.ex: 141852fd
    WEB/controllers/api/fallback_controller.ex: 520b669b
    WEB/controllers/oauth_controller.ex: unknown
    WEB/**/admin_spec.ex: 059c20f0
    elixir/**/configuration_request.ex: 059c20f0
    elixir/**/provisioning_idempotency.ex: 059c20f0
    elixir/**/require_migrations.ex: aef6bf60

  network_credential_secret:
    WEB/**/*credential_secret_controller.ex: ebe7d692
    CORE/**/*credential_secret.ex: 6f56d4b6
    elixir/**/credential_secret_builder.ex: 593c6ea3
    elixir/**/guard_credential_destroy.ex: 3e0f31f9
    elixir/**/network_credentials.ex: da129d99

  network_credential_rule:
    WEB/**/*credential_rule_controller.ex: da129d99
    CORE/**/*credential_rule.ex: 059c20f0
    elixir/**/network_credentials.ex: da129d99
    elixir/**/trust_material.ex: 098354f4

  ansible_controller:
    WEB/**/*controller_controller.ex: c7823eb2
    CORE/**/*controller.ex: 059c20f0
    elixir/**/ansible_controllers.ex: 88c54ae7
    elixir/**/controller_health_worker.ex: 01d4bd3c

  ansible_repository:
    WEB/**/*ansible_repository_controller.ex: 059c20f0
    CORE/**/ansible/*repository.ex: 059c20f0

  alert_rule:
    CORE/observability/stateful_alert_rule.ex: f21a3ec3
    CORE/observability/preset_rule_resource.ex: "1e940288"
    CORE/observability/rule_seeder.ex: "1e940288"
    CORE/observability/validations/window_bucket.ex: "1e940288"
    CORE/observability/stateful_alert_engine/alert_lifecycle.ex: 05523d0c
    CORE/observability/stateful_alert_engine/owner.ex: b49968b1
    CORE/observability/stateful_alert_engine/record.ex: 098354f4
    CORE/observability/stateful_alert_engine/rollout.ex: 44ca2bd4
    CORE/observability/stateful_alert_engine/rule_matcher.ex: f21a3ec3
    CORE/observability/stateful_alert_engine/state_machine.ex: d299f4fa
    CORE/monitoring/alert.ex: unknown
    CORE/monitoring/alert_generator.ex: unknown

  event_rule:
    CORE/observability/event_rule.ex: unknown
    CORE/observability/log_promotion.ex: "1e940288"

  role_profile:
    WEB/controllers/api/role_profile_controller.ex: e5dda7e0
    CORE/identity/role_profile_policy.ex: e5dda7e0
    CORE/identity/role_profile.ex: "1e940288"
    CORE/identity/validations/permission_keys.ex: "1e940288"

  permission_section:
    CORE/identity/rbac/catalog.ex: "1e940288"

  plugin_assignment:
    WEB/controllers/api/plugin_assignment_controller.ex: 1e95e2f7
    APP/plugins/assignments.ex: unknown
    CORE/plugins/plugin_assignment.ex: unknown
    CORE/plugins/validations/no_duplicate_enabled_assignment.ex: unknown
    CORE/plugins/changes/bind_assignment_partition.ex: 098354f4
    CORE/plugins/changes/reject_policy_owned_assignment_destroy.ex: 33d1a364
    CORE/plugins/validations/no_shadowed_manual_assignment.ex: 2beea1a7
    CORE/plugins/plugin_update_policy.ex: 0e5405c0
    CORE/plugins/config_schema.ex: "1e940288"
    CORE/plugins/policies.ex: "1e940288"
    CORE/plugins/secret_refs.ex: "1e940288"

  plugin_package:
    WEB/controllers/api/plugin_package_controller.ex: "1e940288"
    APP/plugins/packages.ex: "1e940288"
    CORE/plugins/plugin_package.ex: "1e940288"

  declarative_check:
    WEB/controllers/api/declarative_check_controller.ex: 177caca6
    WEB/openapi/declarative_check_spec.ex: 177caca6
    APP/declarative_checks.ex: 177caca6
    CORE/declarative_checks.ex: ffac0475
    CORE/declarative_checks/alert_rule_sync.ex: 649ec1b9
    CORE/declarative_checks/canonical_json.ex: 010da7f2
    CORE/declarative_checks/core_evaluation_worker.ex: 52ec93af
    CORE/declarative_checks/dag_engine.ex: ffac0475
    CORE/declarative_checks/declarative_check.ex: 8936543d
    CORE/declarative_checks/declarative_check_credential_binding.ex: 177caca6
    CORE/declarative_checks/edge_result_ingestor.ex: dcd202dd
    CORE/declarative_checks/evaluation.ex: 177caca6
    CORE/declarative_checks/node_evaluators.ex: 177caca6
    CORE/declarative_checks/schema_validator.ex: ffac0475
    CORE/declarative_checks/srql_query_node.ex: ffac0475
    CORE/declarative_checks/test_runner.ex: 8936543d
    CORE/declarative_checks/tick_worker.ex: 8936543d
    CORE/declarative_checks/verdict_event_writer.ex: 8936543d
    RUNNER/evaluators.go: dcd202dd
    RUNNER/main.go: dcd202dd
    RUNNER/probes.go: dcd202dd
    rust/srql/src/query/declarative_check_results.rs: 177caca6

  user:
    WEB/controllers/api/user_controller.ex: 03bf1017
    CORE/identity/user.ex: 7889b652
    CORE/identity/changes/disallow_last_admin_lockout.ex: "1e940288"

  authorization_settings:
    WEB/controllers/api/authorization_settings_controller.ex: "1e940288"
    CORE/identity/authorization_settings.ex: "1e940288"
    CORE/identity/validations/role_mappings.ex: unknown

  edge_site:
    WEB/controllers/api/edge_site_controller.ex: 2d7f1ab6
    CORE/edge/edge_site.ex: d69e7e8a
    CORE/edge/nats_leaf_server.ex: "1e940288"

  agent:
    WEB/controllers/api/admin_agent_controller.ex: d69e7e8a
    CORE/infrastructure/agent.ex: "1e940288"

  notification_route:
    CORE/notifications/notification_route.ex: c7823eb2
    CORE/notifications/continuation_worker.ex: 0ada570d
    CORE/notifications/dedupe.ex: 116735e9
    CORE/notifications/dispatcher.ex: db488bb5
    CORE/notifications/grouping.ex: 50b70317
    CORE/notifications/match_expression.ex: d299f4fa
    CORE/notifications/notification_delivery.ex: 098354f4
    CORE/notifications/router.ex: 098354f4
    CORE/notifications/suppression.ex: 098354f4
    CORE/notifications/validations/repeat_interval_floor.ex: 50b70317
    elixir/web-ng/**/predicate.ex: db488bb5

  escalation_policy:
    CORE/notifications/*escalation_policy.ex: unknown
    CORE/notifications/*escalation_step*.ex: unknown
    CORE/notifications/escalation.ex: 63599f69

  notification_channel:
    CORE/notifications/*notification_channel.ex: unknown

  alert:
    CORE/monitoring/alert.ex: unknown

  queries:
    WEB/controllers/api/query_controller.ex: 098354f4
    APP/api/access.ex: 25cc8410
    APP/srql.ex: "1e940288"
