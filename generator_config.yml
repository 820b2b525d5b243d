# What the contract cannot say. docs/contributing/architecture.md explains each key.
# Keys under `fields` are the API's names; everywhere else, attributes go by their Terraform names.
families:
  network_credential_secret:
    plural: network_credential_secrets
    noun: secret
    state_version: 1
    operations:
      list: listCredentialSecrets
      create: createCredentialSecret
      read: getCredentialSecret
      update: updateCredentialSecret
      delete: deleteCredentialSecret
      rotate: rotateCredentialSecret
    unique: [[name, credential_provider]]
    absent: &unexplained [{status: 422, says: Validation error}] # on some builds
    in_use: {code: credential_in_use, passes: true}
    material:
      name: values
      marker: last_rotated_at
      changes: [public_fingerprint, username, rotation_state, next_rotation_due_at]
    advice:
      - says: credential_method_not_found
        attribute: auth_method
        remedy: The provider has no such method. ServiceRadar's form for a new secret lists those it has.
      - says: credential_auth_method_ambiguous
        attribute: auth_method
        remedy: More than one installed plugin declares this method for the provider.
      - says: credential_descriptor_unavailable
        attribute: credential_provider
        remedy: Check that the plugin for this provider is installed and approved.
      - says: managed_by
        remedy: A cloud integration manages this secret. Read it with a data source, and drop the resource with a removed block.
      - says: credential_rotation_not_supported
        remedy: The material is kept outside ServiceRadar. Rotate it there, and leave values_version as it was.
      - says: credential_rotation_not_allowed
        remedy: The secret is disabled, is being rotated, or belongs to a cloud integration. Look at it in ServiceRadar.
    fields:
      provider: {name: credential_provider} # Terraform reserves `provider`
      auth_method: {reported_as: metadata.auth_method}
      public_fingerprint:
        # For other kinds it is an unsalted hash of a password or a token.
        shown_when: {attribute: credential_kind, one_of: [ssh_private_key, certificate]}

  network_credential_rule:
    plural: network_credential_rules
    noun: credential rule
    operations:
      list: listCredentialRules
      create: createCredentialRule
      read: getCredentialRule
      update: updateCredentialRule
      delete: deleteCredentialRule
      enable: enableCredentialRule
      disable: disableCredentialRule
    unique: [[name, credential_provider, scope_type, scope_value]]
    switch: enabled
    absent: *unexplained
    in_use: {code: credential_rule_in_use, passes: true}
    exclusive: [[ca_bundle_pem, server_cert_fingerprint]]
    advice:
      - says: expired
        remedy: While a rule holds an expired certificate, the only changes that work are to ca_bundle_pem, or to enabled alone. A destroy works too.
    fields:
      provider: {name: credential_provider}
      secret_id: {references: network_credential_secret}
      allowed_ports: {set: true}
      server_cert_fingerprint: {lower_case: true}
      metadata: {left_alone: true}

  ansible_controller:
    plural: ansible_controllers
    noun: controller
    operations:
      list: listAnsibleControllers
      create: createAnsibleController
      read: getAnsibleController
      update: updateAnsibleController
      delete: deleteAnsibleController
      enable: enableAnsibleController
      disable: disableAnsibleController
    unique: [[name]]
    switch: enabled
    absent: *unexplained
    in_use: {code: controller_in_use, internal_error: true}
    fields:
      description: {cleared_by_empty_text: true}
      base_url: {format: likely-url}
      sync_credential_secret_id: {references: network_credential_secret}
      execution_credential_secret_id: {references: network_credential_secret}
      callback_credential_secret_id: {references: network_credential_secret}
      metadata: {left_alone: true}

  ansible_repository:
    plural: ansible_repositories
    noun: repository
    operations:
      list: listAnsibleRepositories
      create: createAnsibleRepository
      read: getAnsibleRepository
      update: updateAnsibleRepository
      delete: deleteAnsibleRepository
    unique: [[name], [git_url, git_ref]]
    absent: *unexplained
    in_use: {code: repository_in_use}
    fields:
      credential_secret_id: {references: network_credential_secret}

  alert_rule:
    plural: alert_rules
    noun: alert rule
    may_be_missing: true
    empty_when_unauthenticated: true
    operations:
      list: listAlertRules
      create: createAlertRule
      read: getAlertRule
      update: updateAlertRule
      delete: deleteAlertRule
    unique: [[name]]
    owned_elsewhere:
      reason: the server, a pack, a plugin or a declarative check owns it, and may rewrite or delete it
      when:
        - {attribute: managed}
        - {attribute: plugin_package_id}
        - {attribute: pack_id}
        - {attribute: name, prefix: "declarative_check:"}
        - {attribute: name, prefix: "metric:alert:"}
        - {attribute: name, prefix: "metric:event:"}
    fields:
      signal: {lower_case: true}
      group_by: {default: []} # the server's default drops every record but those of sync logs
      cooldown_seconds: {optional: true}
      accepted_findings: {set: true}
      managed: {read_only: true}
      template_version: {read_only: true}
      template_fingerprint: {read_only: true}
      plugin_package_id: {read_only: true}
    local:
      accepted_findings: &accepted
        type: array
        nullable: true
        items: {type: string}
        description: >-
          The codes of the findings to silence, or `"*"` for all. A plan refuses what is sure not to work, and its message gives the code.
          Import and export fill in those that the object has.

  event_rule:
    plural: event_rules
    noun: event rule
    may_be_missing: true
    empty_when_unauthenticated: true
    operations:
      list: listEventRules
      create: createEventRule
      read: getEventRule
      update: updateEventRule
      delete: deleteEventRule
    unique: [[name]]
    owned_elsewhere:
      reason: the server or a pack owns it, and may rewrite or delete it
      when:
        - {attribute: managed}
        - {attribute: pack_id}
        - {attribute: name, prefix: "metric:alert:"}
        - {attribute: name, prefix: "metric:event:"}
    fields:
      accepted_findings: {set: true}
    local:
      accepted_findings: *accepted

  role_profile:
    plural: role_profiles
    noun: role profile
    also_changes: [user]
    may_be_missing: true
    operations:
      list: listRoleProfiles
      create: createRoleProfile
      read: getRoleProfile
      update: updateRoleProfile
      delete: deleteRoleProfile
    unique: [[name]]
    absent:
      - {status: 422, says: Validation error}
      - {status: 400, says: role_profile_not_found}
    owned_elsewhere:
      reason: it is built in, and ServiceRadar lets nobody change it
      refuse_import: true
      when: [{attribute: system}]
    destroy_warning: Its users and groups fall back to their base role, which may grant them more than the profile did. Move them to another profile first.
    fields:
      description: {cleared_by_empty_text: true}
      permissions: {set: true, lower_case: true}

  plugin_assignment:
    plural: plugin_assignments
    noun: plugin assignment
    may_be_missing: true
    operations:
      list: listPluginAssignments
      create: createPluginAssignment
      read: getPluginAssignment
      update: updatePluginAssignment
      delete: deletePluginAssignment
    unique: [[agent_uid, plugin_package_id], [agent_uid, plugin_id]]
    loosely_unique: true # only among enabled assignments
    taken: already enabled
    find_by: [agent_uid, plugin_id, plugin_package_id]
    owned_elsewhere:
      reason: a policy owns it, and may rewrite or delete it
      when: [{attribute: params, member: schema, one_of: [serviceradar.plugin_inputs.v1], beside: policy_id}]
    material: {name: params, marker: secret_references, reference_prefix: "secretref:"}
    advice:
      - says: no live authenticated control session
        remedy: The agent is offline, and ServiceRadar assigns plugins only to connected agents. Start it and apply again; the serviceradar_agents data source shows its status. If this was a replacement, the old assignment is gone.
      - says: already enabled
        remedy: An agent runs one version of a plugin at a time, so the enabled assignment has to be destroyed or disabled before another is created. To manage the existing assignment, import it.

  declarative_check:
    plural: declarative_checks
    noun: check
    state_version: 1
    also_changes: [alert_rule]
    confidential: [url, headers, body, expected_body, expected_json, expected_headers, default, parameter_overrides]
    may_be_missing: true
    operations:
      list: listDeclarativeChecks
      create: createDeclarativeCheck
      read: getDeclarativeCheck
      update: updateDeclarativeCheck
      delete: deleteDeclarativeCheck
    unique: [[slug]]
    put_merges: true
    partial_rows: {lacks: [credential_bindings], unless_empty: [credential_slots]}
    owned_elsewhere:
      reason: a solution pack manages it, and puts it back as it was
      when: [{attribute: managed}]
    advice:
      - says: managed_detach_confirmation_required
        remedy: A solution pack manages this check. Detach it from the pack in ServiceRadar first, or change only parameter_overrides.
    fields:
      state: {default: enabled}
      nodes: {optional: true}
      nodes.http_request.body: {verbatim: true}
      nodes.http_journey.steps.body: {verbatim: true}
      nodes.extract_field.pattern: {verbatim: true}
      nodes.extract_field.expression: {verbatim: true}
      nodes.extract_field.default: {verbatim: true}
      nodes.threshold_assert.warn.value: {verbatim: true}
      nodes.threshold_assert.crit.value: {verbatim: true}
      nodes.decision_table.rules.match: {verbatim: true}
      edges.id: {optional: true}
      alert_policy.open_on_statuses: {optional: true}
      alert_policy.cooldown_seconds: {default: 0} # the server's default can swallow an all-clear, or a second page
      alert_policy.renotify_seconds: {default: 0} # the server's default sends nothing, and forces slow repeats on every route
      credential_bindings: {set: true} # the server sorts them
      credential_bindings.credential_secret_id: {references: network_credential_secret}
      credential_bindings.credential_rule_id: {references: network_credential_rule}
      credential_bindings.id: {omit: true}
      credential_bindings.binding_kind: {omit: true}
      credential_bindings.inserted_at: {omit: true}
      credential_bindings.updated_at: {omit: true}
      ui_layout: {left_alone: true}
      pack_id: {read_only: true}
      pack_version: {read_only: true}
      managed: {read_only: true}
      schema_version: {omit: true}
      instance_rollup: {omit: true} # serviceradar_declarative_check_status has it
      http.body: {verbatim: true}
      http.expected_body: {verbatim: true}
      accepted_findings: {set: true}
    local:
      accepted_findings: *accepted
      http:
        type: object
        nullable: true
        title: HttpShorthand
        description: A shorthand for `nodes` and `edges`. Requests a URL. It is down on no answer, an unexpected status, or content that is not as expected.
        required: [url]
        properties:
          <<: &probe
            agent_id: {type: string, description: "The agent that probes. Left out, every agent does, and they overwrite one verdict."}
            timeout_ms: {type: integer, minimum: 1, description: "Milliseconds to wait. In a 30 s run the default is 25000, or 12500 for TLS and DNS."}
          url: {type: string, description: "An `http://` or `https://` URL. A redirect to another scheme, host or port is down."}
          method: {type: string, description: "The method; `GET` when left out."}
          headers: {type: object, additionalProperties: {type: string}, description: "Request headers, which may hold no credential."}
          body: {type: string, description: The request body.}
          expected_statuses: {type: array, items: {type: integer, minimum: 100, maximum: 599}, description: The good statuses; any 2xx when left out.}
          expected_body: {type: string, description: "Text that must appear, in this letter case, within the first 1024 bytes of the body. Spaces count, and a final newline does not."}
          expected_json:
            type: object
            additionalProperties: {type: string}
            description: >-
              The value that each JSONPath, such as `$.status`, must have, compared as text in any letter case. The body must be a JSON object of at
              most 1024 bytes: a longer one is down. `*` and `any` cannot be expected.
          expected_headers:
            type: object
            additionalProperties: {type: string}
            description: "The whole value that each header must have, in any letter case. `*`, `any` and a header that the agent masks, such as a cookie, cannot be expected."
          follow_redirects: {type: boolean, description: "Whether redirects are followed. Left out, they are unless one is expected."}
          warn_latency_ms: {type: integer, minimum: 1, description: A slower answer is degraded.}
          crit_latency_ms: {type: integer, minimum: 1, description: A slower answer is down.}
          credential_secret_id: {type: string, format: uuid, description: "The secret to sign in with. An agent may not send it (`credential_not_sent`). Taking it away replaces the check."}
          credential_kind:
            type: string
            enum: [bearer, bearer_token, basic_auth, http_basic_auth, username_password, http_query]
            description: "How the secret is sent: as a bearer token when left out, by HTTP Basic, or as the query parameter `api_key`."
      tls:
        type: object
        nullable: true
        title: TlsShorthand
        description: A shorthand for `nodes` and `edges`. Watches a certificate's dates and name. Its chain is not checked.
        required: [host]
        properties:
          <<: *probe
          host: &host {type: string, description: "An address. An agent may deny a name (`probe_by_name`)."}
          port: {type: integer, minimum: 1, maximum: 65535, description: "The port; the target's, or else 443, when left out."}
          sni: {type: string, description: "The name to ask for and expect; `host` when left out. Set it when `host` is an address."}
          warn_days: {type: integer, minimum: 0, description: "Fewer days of validity are degraded. Defaults to `30`."}
          crit_days: {type: integer, minimum: 0, description: "Fewer days of validity are down. Defaults to `7`."}
      tcp:
        type: object
        nullable: true
        title: TcpShorthand
        description: A shorthand for `nodes` and `edges`. Connects to a port.
        required: [host, port]
        properties:
          <<: *probe
          host: *host
          port: {type: integer, minimum: 1, maximum: 65535, description: The port.}
          warn_latency_ms: {type: integer, minimum: 1, description: A slower connection is degraded.}
      dns:
        type: object
        nullable: true
        title: DnsShorthand
        description: A shorthand for `nodes` and `edges`. Asks a nameserver, over TCP. It is down on an error or an empty answer.
        required: [hostname]
        properties:
          <<: *probe
          hostname: {type: string, description: The name to ask for.}
          nameserver: {type: string, description: "`address` or `address:port`; the target's host when left out. The system's resolver is never used. An agent may deny a name (`probe_by_name`)."}
          record_type: {type: string, enum: [A, AAAA, CNAME, MX, NS, PTR, TXT], description: "`A` when left out."}
          expected_answers:
            type: array
            items: {type: string}
            description: "All the answers, in any order and letter case; one more or fewer is down. An MX answer is its host alone. A lone `*` or `any` cannot be expected."
      heartbeat:
        type: object
        nullable: true
        title: HeartbeatShorthand
        description: >-
          A shorthand for `nodes` and `edges`. It is down when another check stops giving results, as when its agent dies. The server evaluates it.
          It is healthy while that check is disabled, or has never given a result.
        required: [check]
        properties:
          check:
            type: string
            pattern: ^[a-z0-9][a-z0-9._-]{0,126}$
            x-rule: "up to 127 lower-case letters, digits, `.`, `_` and `-`, starting with a letter or a digit"
            description: The slug of the check to watch. Choose one whose probes name the agent.
            example: shop
          max_age_seconds:
            type: integer
            minimum: 60
            maximum: 2592000
            description: "An older result is down. It is rounded up to whole minutes. Left out, it is `900`: three intervals of the default schedule."
      runbook_url:
        type: string
        nullable: true
        pattern: ^[Hh][Tt][Tt][Pp][Ss]?://[^\s/@]+(/\S*)?$
        x-rule: "an `http://` or `https://` URL, with no white space and no user name"
        example: https://wiki.example.com/runbooks/shop
        description: A link that ends the text of each page and all-clear, so it must hold no secret. Braces are sent as `%7B` and `%7D`.
      alert_labels:
        type: object
        nullable: true
        additionalProperties: {type: string}
        description: >-
          The metadata of the check's alerts, by which a notification route chooses them. A key has 1 to 185 letters, digits, `_` and `-`, and is
          neither `alert_class` nor starts with `incident_`. Labels go into every message and some warnings, so they must hold no secret.
      alert_severity: {type: string, nullable: true, enum: [info, warning, critical, emergency], description: "The severity of the alert for `down`; `critical` when left out. Other statuses give `warning`."}
      manage_alert_rules:
        type: boolean
        nullable: true
        description: Whether the check keeps the alert rules that `alert_policy` asks for; true when left out. With `false`, no rule is written or deleted.
      alert_rule_drift: {type: object, readOnly: true, additionalProperties: {type: string}, description: "How each of the check's alert rules differs on the server, by name; null when none does. An apply repairs them."}
      graph_drift: {type: string, readOnly: true, description: "A digest of the server's graph and the IDs of the nodes that differ, when no shorthand stands for it; otherwise null. An apply rewrites the graph."}
      alert_match:
        type: string
        readOnly: true
        description: >-
          The `match` with which a `serviceradar_alert_rule` that has `signal = "event"` and `threshold = 1` opens on this check and
          recovers when it is healthy. It opens on `alert_policy.open_on_statuses`, or on `down` when that is empty or left out. Such a rule
          goes with `open_on_statuses = []` or `manage_alert_rules = false`.
      alert_group_by: {type: array, readOnly: true, items: {type: string}, description: "The `group_by` for that rule, which gives each target an alert of its own."}

  user:
    plural: users
    noun: user
    may_be_missing: true
    operations:
      list: listUsers
      create: createUser
      read: getUser
      update: updateUser
      enable: reactivateUser
      disable: deactivateUser
    unique: [[email]]
    list_limit: 100000
    absent: *unexplained
    switch: active
    switch_on_when: {attribute: status, one_of: [active]}
    destroy_warning: Its address stays taken. To bring the user back, import it.
    fields:
      email: {ignore_case: true}
      display_name: {left_alone: true}
      role: {left_alone: true}
      role_profile_id: {left_alone: true, references: role_profile}
      local_login_enabled: {own_route: true}

  authorization_settings:
    noun: authorization settings
    state_version: 1
    may_be_missing: true
    operations:
      read: getAuthorizationSettings
      update: updateAuthorizationSettings
    put_merges: true
    destroy_warning: A reset could lock everyone out. To have the defaults back, apply them first.
    fields:
      role_mappings.role_profile_id: {references: role_profile}

  edge_site:
    plural: edge_sites
    noun: edge site
    may_be_missing: true
    operations:
      list: listEdgeSites
      create: createEdgeSite
      read: getEdgeSite
      delete: deleteEdgeSite
    unique: [[slug]]
    find_by: [name, slug]
    destroy_warning: Its leaf server goes too, and a new site needs a new bundle installed.
    fields:
      slug: {server_filled: true}

  notification_route:
    plural: notification_routes
    noun: notification route
    state_version: 2
    confidential: [match_labels]
    may_be_missing: true
    empty_when_unauthenticated: true
    operations:
      list: listNotificationRoutes
      create: createNotificationRoute
      update: updateNotificationRoute
      enable: enableNotificationRoute
    omit_filters:
      - filter[deliveries][alert_id]
      - filter[deliveries][channel_id]
      - filter[deliveries][state]
      - filter[deliveries][lifecycle_reason]
      - filter[deliveries][suppression_reason]
      - filter[deliveries][is_test]
    unique: [[name]]
    fields:
      enabled: {read_only: true}
      escalation_policy_id: {optional: true}
      dedupe_key_template: {optional: true}
      match_severities: {set: true}
      steps.channels: {set: true}
      accepted_findings: {set: true}
    local:
      accepted_findings: *accepted
      match_labels: {type: object, nullable: true, additionalProperties: {type: string}, description: "Takes the alerts that have all of these `alert_labels`, in this letter case. With none, it takes every alert."}
      match_severities: {type: array, nullable: true, items: {type: string, enum: [info, warning, critical, emergency]}, description: Takes the alerts that have one of these severities.}
      steps:
        type: array
        nullable: true
        description: Who is told and when, in place of `escalation_policy_id`. The provider makes a policy for each distinct content, which the API cannot delete.
        items:
          type: object
          title: RouteStep
          required: [channels]
          properties:
            channels: {type: array, items: {type: string}, description: The names of channels made in the UI.}
            delay_seconds: {type: integer, minimum: 0, maximum: 2147483647, default: 0, description: "Seconds after the alert fired, not after the step before."}
            condition: {type: string, enum: [if_unacknowledged, always], default: if_unacknowledged, description: Whether an acknowledged alert skips the step.}
      repeat_count: {type: integer, nullable: true, minimum: 0, maximum: 2147483647, description: "How often the `steps` are repeated while nobody acknowledges; 0 when left out."}
      repeat_interval_seconds: {type: integer, nullable: true, minimum: 1, maximum: 2147483647, description: "Seconds from the last step to a repeat; at least the `renotify_seconds` of every enabled alert rule on the server."}
      resolve_notifies: {type: boolean, nullable: true, description: Whether an all-clear is sent; true when left out.}

  agent:
    read_only: true
    plural: agents
    noun: agent
    may_be_missing: true
    key: uid
    operations: {list: listAgents}

  plugin_package:
    read_only: true
    plural: plugin_packages
    noun: plugin package
    may_be_missing: true
    operations: {list: listPluginPackages, read: getPluginPackage}
    find_by: [plugin_id, version]
    omit_filters: [source_type]

  permission_section:
    read_only: true
    plural: permissions
    noun: section of the permission catalog
    may_be_missing: true
    never_empty: true
    key: section
    operations: {list: listPermissions}

  notification_channel:
    read_only: true
    plural: notification_channels
    noun: notification channel
    may_be_missing: true
    empty_when_unauthenticated: true
    operations: {list: listNotificationChannels}
    find_by: [name]
    fields:
      config: {omit: true} # can hold a webhook's secret URL
      metadata: {omit: true} # likewise

  escalation_policy:
    read_only: true # a route's hook creates them, and no resource does
    plural: escalation_policies
    noun: escalation policy
    may_be_missing: true
    empty_when_unauthenticated: true
    operations: {list: listEscalationPolicies}
    find_by: [name]

  alert:
    read_only: true
    plural: alerts
    noun: open alert
    may_be_missing: true
    empty_when_unauthenticated: true
    operations: {list: listOpenAlerts}
    fields:
      resolved_at: {omit: true} # null while it is open
      resolved_by: {omit: true}

# Shapes that have no list, by the data source that shows them. Each gets a schema and a typed view.
views:
  ansible_repository_sync: AnsibleRepositorySync
  ansible_controller_readiness: AnsibleControllerReadiness
  declarative_check_status: CheckRollup
