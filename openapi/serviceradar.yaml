openapi: 3.0.3
info:
  title: ServiceRadar provisioning API
  version: "1"
  description: |
    This contract belongs to terraform-provider-serviceradar; it is not ServiceRadar's own. The two documents that
    ServiceRadar publishes, at `/api/docs/v1/admin/openapi.json` and `/api/v2/open_api`, leave most bodies untyped
    and give no defaults. `known-disagreements.yaml` lists where they are wrong.

    It was written from the source and tests of `carverauto/serviceradar` (Apache-2.0), at the commits in
    `sources.yaml`. Nothing in it was observed on a running server, and which of those commits are in a release is
    not known. "Inferred" marks what follows from the server's framework and was not read directly.

    Secrets, rules and controllers trim every string, store an empty one as null, lower-case UUIDs (all inferred)
    and ignore unknown keys. Repositories refuse padded text, empty text and unknown keys. A PATCH changes only
    the keys that it holds. A token's scope (`read` for GET; `write` or `admin` for everything) and the account's
    permission must both allow a call.

    Extensions: `x-permission` is what the account needs; `x-rule` says a pattern in words; `x-length-unit: bytes`
    makes `maxLength` count bytes; `x-published` marks the tags whose operations every server has.
    A schema with `x-keys-of` lists the keys that the server reads in a free-form argument, which it never validates:
    `x-otherwise` says what a wrong value or an unlisted key does, if it is not just skipped; `x-also` lists values that work
    besides the `enum`; `x-numeric-text` takes a number in a string; `x-descriptions` describes the keys that are a `$ref`.
    Each family lists its writable fields once, under its update schema, and the others merge that list in.
servers:
  - url: /
security:
  - apiKey: []
  - bearer: []
tags:
  - {name: secrets, x-published: true}
  - {name: rules, x-published: true}
  - {name: controllers, x-published: true}
  - {name: repositories, x-published: true}
  - name: alert rules
    description: &json-api >-
      JSON:API. Writes are sent as `application/vnd.api+json` with no parameter (415 otherwise), and older servers
      answer 406 unless `Accept` is `application/json`. A missing or expired token is taken as nobody: a list is
      empty and a single read is 404.
  - {name: event rules, description: *json-api}
  - {name: notifications, description: *json-api}
  - {name: alerts, description: *json-api}
  - {name: role profiles}
  - {name: plugins}
  - {name: users}
  - {name: edge sites, description: The account also needs the base role admin.}
  - name: checks
    description: Plain JSON. With queries, these routes share a limit of 120 requests a minute from one address.
  - {name: server}

paths:
  /api/admin/network-credential-secrets:
    get:
      operationId: listCredentialSecrets
      tags: [secrets]
      summary: List secrets, by name
      x-permission: settings.credentials.manage
      parameters:
        - {name: provider, in: query, description: Exact match., schema: {type: string}}
        - {name: name, in: query, description: Exact match., schema: {type: string}}
        - $ref: "#/components/parameters/Limit"
      responses:
        "200":
          description: Up to `limit` rows. There is no paging, and nothing says that rows were left out.
          content: {application/json: {schema: {type: array, items: {$ref: "#/components/schemas/CredentialSecret"}}}}
        <<: &refusals
          "400": {$ref: "#/components/responses/BadRequest"}
          "401": {$ref: "#/components/responses/Unauthorized"}
          "403": {$ref: "#/components/responses/Forbidden"}
          "404": {$ref: "#/components/responses/NotFound"}
          "422": {$ref: "#/components/responses/Invalid"}
          "500": {$ref: "#/components/responses/InternalError"}
          "503": {$ref: "#/components/responses/Unavailable"}
    post:
      operationId: createCredentialSecret
      tags: [secrets]
      summary: Create a secret
      description: >-
        Unique by `provider` and `name`. Bad material gets 400: `invalid_request` naming the provider or key,
        `credential_method_not_found`, `credential_descriptor_unavailable`, `credential_auth_method_ambiguous`,
        `undeclared_credential_field` or `invalid_private_key`.
      x-permission: settings.credentials.manage
      parameters:
        - $ref: "#/components/parameters/IdempotencyKey"
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/CredentialSecretCreate"}}}
      responses:
        "201":
          description: The new secret or, on a replay, the same one as it is now.
          headers: {ETag: {$ref: "#/components/headers/ETag"}}
          content: {application/json: {schema: {$ref: "#/components/schemas/CredentialSecret"}}}
        <<: *refusals
        "409": {$ref: "#/components/responses/Conflict"}
        "410": {$ref: "#/components/responses/KeySpent"}
  /api/admin/network-credential-secrets/{id}:
    parameters: [{$ref: "#/components/parameters/ID"}]
    get:
      operationId: getCredentialSecret
      tags: [secrets]
      summary: Read a secret
      x-permission: settings.credentials.manage
      responses:
        "200":
          description: The secret.
          headers: {ETag: {$ref: "#/components/headers/ETag"}}
          content: {application/json: {schema: {$ref: "#/components/schemas/CredentialSecret"}}}
        <<: *refusals
    patch:
      operationId: updateCredentialSecret
      tags: [secrets]
      summary: Change a secret
      description: >-
        `provider`, `auth_method` and `values` are ignored. 422 on `managed_by` when a cloud integration manages the
        secret.
      x-permission: settings.credentials.manage
      parameters:
        - $ref: "#/components/parameters/IfMatch"
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/CredentialSecretUpdate"}}}
      responses:
        "200":
          description: The secret.
          headers: {ETag: {$ref: "#/components/headers/ETag"}}
          content: {application/json: {schema: {$ref: "#/components/schemas/CredentialSecret"}}}
        <<: *refusals
        "409": {$ref: "#/components/responses/Conflict"}
    delete:
      operationId: deleteCredentialSecret
      tags: [secrets]
      summary: Delete a secret
      description: >-
        409 `credential_in_use` while a rule, a controller, an unexpired grant or anything else refers to it. A
        controller's health probe leaves a grant for 300 s, which outlives the controller (inferred). 422 on
        `managed_by` when a cloud integration manages the secret.
      x-permission: settings.credentials.manage
      parameters:
        - $ref: "#/components/parameters/RequiredIfMatch"
      responses:
        "204":
          description: Deleted.
        <<: *refusals
        "409": {$ref: "#/components/responses/Conflict"}
        "428": {$ref: "#/components/responses/PreconditionRequired"}
  /api/admin/network-credential-secrets/{id}/rotate:
    parameters: [{$ref: "#/components/parameters/ID"}]
    post:
      operationId: rotateCredentialSecret
      tags: [secrets]
      summary: Replace all of a secret's material
      description: >-
        A replay ignores its stale `If-Match` and does not rotate again. Besides the refusals of a create: 400
        `credential_rotation_not_supported` for an external reference, and `credential_rotation_not_allowed` when the
        secret is `rotating`, `disabled` or managed by a cloud integration.
      x-permission: settings.credentials.manage
      parameters:
        - $ref: "#/components/parameters/IfMatch"
        - $ref: "#/components/parameters/IdempotencyKey"
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/CredentialSecretRotation"}}}
      responses:
        "200":
          description: The secret.
          headers: {ETag: {$ref: "#/components/headers/ETag"}}
          content: {application/json: {schema: {$ref: "#/components/schemas/CredentialSecret"}}}
        <<: *refusals
        "409": {$ref: "#/components/responses/Conflict"}
        "410": {$ref: "#/components/responses/KeySpent"}
  /api/admin/network-credential-rules:
    get:
      operationId: listCredentialRules
      tags: [rules]
      summary: List rules, by priority and then age
      x-permission: settings.credentials.manage
      parameters:
        - {name: name, in: query, description: Exact match., schema: {type: string}}
        - {name: provider, in: query, description: Exact match., schema: {type: string}}
        - {name: scope_type, in: query, description: Exact match., schema: {$ref: "#/components/schemas/ScopeType"}}
        - {name: scope_value, in: query, description: Exact match., schema: {type: string}}
        - {name: enabled, in: query, description: Exact match., schema: {type: boolean}}
        - $ref: "#/components/parameters/Limit"
      responses:
        "200":
          description: Up to `limit` rows. There is no paging, and nothing says that rows were left out.
          content: {application/json: {schema: {type: array, items: {$ref: "#/components/schemas/CredentialRule"}}}}
        <<: *refusals
    post:
      operationId: createCredentialRule
      tags: [rules]
      summary: Create a rule
      description: >-
        Unique by `provider`, `scope_type`, `scope_value` and `name`. A missing `name` or `scope_type` gets 400, and
        any other missing field 422.
      x-permission: settings.credentials.manage
      parameters:
        - $ref: "#/components/parameters/IdempotencyKey"
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/CredentialRuleCreate"}}}
      responses:
        "201":
          description: The new rule or, on a replay, the same one as it is now.
          headers: {ETag: {$ref: "#/components/headers/ETag"}}
          content: {application/json: {schema: {$ref: "#/components/schemas/CredentialRule"}}}
        <<: *refusals
        "409": {$ref: "#/components/responses/Conflict"}
        "410": {$ref: "#/components/responses/KeySpent"}
  /api/admin/network-credential-rules/{id}:
    parameters: [{$ref: "#/components/parameters/ID"}]
    get:
      operationId: getCredentialRule
      tags: [rules]
      summary: Read a rule
      x-permission: settings.credentials.manage
      responses:
        "200":
          description: The rule.
          headers: {ETag: {$ref: "#/components/headers/ETag"}}
          content: {application/json: {schema: {$ref: "#/components/schemas/CredentialRule"}}}
        <<: *refusals
    patch:
      operationId: updateCredentialRule
      tags: [rules]
      summary: Change a rule
      description: >-
        The merged row is validated, so once a stored certificate has expired every PATCH that keeps it gets 422.
        `/disable` still works.
      x-permission: settings.credentials.manage
      parameters:
        - $ref: "#/components/parameters/IfMatch"
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/CredentialRuleUpdate"}}}
      responses:
        "200":
          description: The rule.
          headers: {ETag: {$ref: "#/components/headers/ETag"}}
          content: {application/json: {schema: {$ref: "#/components/schemas/CredentialRule"}}}
        <<: *refusals
        "409": {$ref: "#/components/responses/Conflict"}
    delete:
      operationId: deleteCredentialRule
      tags: [rules]
      summary: Delete a rule
      description: >-
        409 `credential_rule_must_be_disabled` while enabled. 409 `credential_rule_in_use` while a consumer or an
        unexpired grant (300 s for Proxmox) refers to it.
      x-permission: settings.credentials.manage
      parameters:
        - $ref: "#/components/parameters/RequiredIfMatch"
      responses:
        "204":
          description: Deleted.
        <<: *refusals
        "409": {$ref: "#/components/responses/Conflict"}
        "428": {$ref: "#/components/responses/PreconditionRequired"}
  /api/admin/network-credential-rules/{id}/enable:
    parameters: [{$ref: "#/components/parameters/ID"}]
    post:
      operationId: enableCredentialRule
      tags: [rules]
      summary: Enable a rule
      x-permission: settings.credentials.manage
      parameters:
        - $ref: "#/components/parameters/IfMatch"
      responses:
        "200":
          description: The rule.
          headers: {ETag: {$ref: "#/components/headers/ETag"}}
          content: {application/json: {schema: {$ref: "#/components/schemas/CredentialRule"}}}
        <<: *refusals
        "409": {$ref: "#/components/responses/Conflict"}
  /api/admin/network-credential-rules/{id}/disable:
    parameters: [{$ref: "#/components/parameters/ID"}]
    post:
      operationId: disableCredentialRule
      tags: [rules]
      summary: Disable a rule
      x-permission: settings.credentials.manage
      parameters:
        - $ref: "#/components/parameters/IfMatch"
      responses:
        "200":
          description: The rule.
          headers: {ETag: {$ref: "#/components/headers/ETag"}}
          content: {application/json: {schema: {$ref: "#/components/schemas/CredentialRule"}}}
        <<: *refusals
        "409": {$ref: "#/components/responses/Conflict"}
  /api/admin/ansible-controllers:
    get:
      operationId: listAnsibleControllers
      tags: [controllers]
      summary: List controllers, by name
      x-permission: ansible.controllers.manage
      parameters:
        - {name: name, in: query, description: Exact match., schema: {type: string}}
        - {name: agent_id, in: query, description: Exact match., schema: {type: string}}
        - {name: enabled, in: query, description: Exact match., schema: {type: boolean}}
        - $ref: "#/components/parameters/Limit"
      responses:
        "200":
          description: Up to `limit` rows. There is no paging, and nothing says that rows were left out.
          content: {application/json: {schema: {type: array, items: {$ref: "#/components/schemas/AnsibleController"}}}}
        <<: *refusals
    post:
      operationId: createAnsibleController
      tags: [controllers]
      summary: Create a controller
      description: >-
        Unique by `name`.
      x-permission: ansible.controllers.manage
      parameters:
        - $ref: "#/components/parameters/IdempotencyKey"
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/AnsibleControllerCreate"}}}
      responses:
        "201":
          description: The new controller or, on a replay, the same one as it is now.
          headers: {ETag: {$ref: "#/components/headers/ETag"}}
          content: {application/json: {schema: {$ref: "#/components/schemas/AnsibleController"}}}
        <<: *refusals
        "409": {$ref: "#/components/responses/Conflict"}
        "410": {$ref: "#/components/responses/KeySpent"}
  /api/admin/ansible-controllers/{id}:
    parameters: [{$ref: "#/components/parameters/ID"}]
    get:
      operationId: getAnsibleController
      tags: [controllers]
      summary: Read a controller
      x-permission: ansible.controllers.manage
      responses:
        "200":
          description: The controller.
          headers: {ETag: {$ref: "#/components/headers/ETag"}}
          content: {application/json: {schema: {$ref: "#/components/schemas/AnsibleController"}}}
        <<: *refusals
    patch:
      operationId: updateAnsibleController
      tags: [controllers]
      summary: Change a controller
      x-permission: ansible.controllers.manage
      parameters:
        - $ref: "#/components/parameters/IfMatch"
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/AnsibleControllerUpdate"}}}
      responses:
        "200":
          description: The controller.
          headers: {ETag: {$ref: "#/components/headers/ETag"}}
          content: {application/json: {schema: {$ref: "#/components/schemas/AnsibleController"}}}
        <<: *refusals
        "409": {$ref: "#/components/responses/Conflict"}
    delete:
      operationId: deleteAnsibleController
      tags: [controllers]
      summary: Delete a controller
      description: >-
        409 `controller_must_be_disabled` while enabled. 409 `controller_in_use` while catalog entries, memberships,
        bindings or past runs refer to it. Both are checked before the version.
      x-permission: ansible.controllers.manage and ansible.catalog.view
      parameters:
        - $ref: "#/components/parameters/RequiredIfMatch"
      responses:
        "204":
          description: Deleted.
        <<: *refusals
        "409": {$ref: "#/components/responses/Conflict"}
        "428": {$ref: "#/components/responses/PreconditionRequired"}
  /api/admin/ansible-controllers/{id}/enable:
    parameters: [{$ref: "#/components/parameters/ID"}]
    post:
      operationId: enableAnsibleController
      tags: [controllers]
      summary: Enable a controller
      x-permission: ansible.controllers.manage
      parameters:
        - $ref: "#/components/parameters/IfMatch"
      responses:
        "200":
          description: The controller.
          headers: {ETag: {$ref: "#/components/headers/ETag"}}
          content: {application/json: {schema: {$ref: "#/components/schemas/AnsibleController"}}}
        <<: *refusals
        "409": {$ref: "#/components/responses/Conflict"}
  /api/admin/ansible-controllers/{id}/disable:
    parameters: [{$ref: "#/components/parameters/ID"}]
    post:
      operationId: disableAnsibleController
      tags: [controllers]
      summary: Disable a controller
      x-permission: ansible.controllers.manage
      parameters:
        - $ref: "#/components/parameters/IfMatch"
      responses:
        "200":
          description: The controller.
          headers: {ETag: {$ref: "#/components/headers/ETag"}}
          content: {application/json: {schema: {$ref: "#/components/schemas/AnsibleController"}}}
        <<: *refusals
        "409": {$ref: "#/components/responses/Conflict"}
  /api/admin/ansible-controllers/{id}/readiness:
    parameters: [{$ref: "#/components/parameters/ID"}]
    get:
      operationId: getAnsibleControllerReadiness
      tags: [controllers]
      summary: Read what was last observed of a controller
      x-permission: ansible.controllers.manage
      responses:
        "200":
          description: The last observation. Nothing is contacted.
          content: {application/json: {schema: {$ref: "#/components/schemas/AnsibleControllerReadiness"}}}
        <<: *refusals
  /api/admin/ansible-repositories:
    get:
      operationId: listAnsibleRepositories
      tags: [repositories]
      summary: List repositories, in UUID order
      x-permission: ansible.catalog.view
      parameters:
        - $ref: "#/components/parameters/Limit"
        - $ref: "#/components/parameters/After"
      responses:
        "200":
          description: One page.
          content: {application/json: {schema: {$ref: "#/components/schemas/AnsibleRepositoryPage"}}}
        <<: *refusals
    post:
      operationId: createAnsibleRepository
      tags: [repositories]
      summary: Create a repository
      description: >-
        Unique by `name`, and by `git_url` with `git_ref`. The first sync follows soon, and each later one after `sync_interval_seconds`.
      x-permission: ansible.repositories.manage
      parameters:
        - $ref: "#/components/parameters/RequiredIdempotencyKey"
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/AnsibleRepositoryCreate"}}}
      responses:
        "201":
          description: The new repository or, on a replay, the same one as it is now.
          headers: {ETag: {$ref: "#/components/headers/ETag"}}
          content: {application/json: {schema: {$ref: "#/components/schemas/AnsibleRepository"}}}
        <<: *refusals
        "409": {$ref: "#/components/responses/Conflict"}
        "410": {$ref: "#/components/responses/KeySpent"}
  /api/admin/ansible-repositories/{id}:
    parameters: [{$ref: "#/components/parameters/ID"}]
    get:
      operationId: getAnsibleRepository
      tags: [repositories]
      summary: Read a repository
      x-permission: ansible.catalog.view
      responses:
        "200":
          description: The repository.
          headers: {ETag: {$ref: "#/components/headers/ETag"}}
          content: {application/json: {schema: {$ref: "#/components/schemas/AnsibleRepository"}}}
        <<: *refusals
    patch:
      operationId: updateAnsibleRepository
      tags: [repositories]
      summary: Change a repository
      description: >-
        A sync follows soon. Until then `last_sync_status` keeps its old value.
      x-permission: ansible.repositories.manage
      parameters:
        - $ref: "#/components/parameters/RequiredIfMatch"
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/AnsibleRepositoryUpdate"}}}
      responses:
        "200":
          description: The repository.
          headers: {ETag: {$ref: "#/components/headers/ETag"}}
          content: {application/json: {schema: {$ref: "#/components/schemas/AnsibleRepository"}}}
        <<: *refusals
        "409": {$ref: "#/components/responses/Conflict"}
        "428": {$ref: "#/components/responses/PreconditionRequired"}
    delete:
      operationId: deleteAnsibleRepository
      tags: [repositories]
      summary: Delete a repository
      description: >-
        409 `repository_in_use` while its catalog has entries, checked before the version. No route empties a catalog
        (inferred).
      x-permission: ansible.repositories.manage
      parameters:
        - $ref: "#/components/parameters/RequiredIfMatch"
      responses:
        "204":
          description: Deleted.
        <<: *refusals
        "409": {$ref: "#/components/responses/Conflict"}
        "428": {$ref: "#/components/responses/PreconditionRequired"}
  /api/admin/ansible-repositories/{id}/sync:
    parameters: [{$ref: "#/components/parameters/ID"}]
    get:
      operationId: getAnsibleRepositorySync
      tags: [repositories]
      summary: Read a repository's last sync
      x-permission: ansible.catalog.view
      responses:
        "200":
          description: The last sync.
          content: {application/json: {schema: {$ref: "#/components/schemas/AnsibleRepositorySync"}}}
        <<: *refusals
    post:
      operationId: syncAnsibleRepository
      tags: [repositories]
      summary: Ask for a sync
      description: A sync that is already waiting is not brought forward, even when the answer is `scheduled`.
      x-permission: ansible.repositories.manage
      responses:
        "202":
          description: Accepted.
          content: {application/json: {schema: {$ref: "#/components/schemas/AnsibleRepositorySyncRequest"}}}
        <<: *refusals
  /api/v2/stateful-alert-rules:
    get:
      operationId: listAlertRules
      tags: [alert rules]
      summary: List alert rules, in no set order
      x-permission: the viewer, operator or admin role
      security: [{bearer: []}]
      parameters:
        - {name: "filter[name]", in: query, description: Exact match., schema: {type: string}}
      responses:
        "200":
          description: Every row, since no page is asked for (inferred).
          content: {application/vnd.api+json: {schema: {$ref: "#/components/schemas/AlertRuleList"}}}
        <<: &json-api-refusals
          "400": {$ref: "#/components/responses/JSONAPIRefusal"}
          "401": {$ref: "#/components/responses/Unauthorized"}
          "403": {$ref: "#/components/responses/JSONAPIRefusal"}
          "404": {$ref: "#/components/responses/JSONAPIRefusal"}
          "406": {$ref: "#/components/responses/JSONAPIRefusal"}
          "415": {$ref: "#/components/responses/JSONAPIRefusal"}
          "500": {$ref: "#/components/responses/InternalError"}
          "503": {$ref: "#/components/responses/Unavailable"}
    post:
      operationId: createAlertRule
      tags: [alert rules]
      summary: Create an alert rule
      description: >-
        Unique by `name`.
      x-permission: the operator or admin role
      security: [{bearer: []}]
      requestBody:
        required: true
        content: {application/vnd.api+json: {schema: {$ref: "#/components/schemas/AlertRuleCreate"}}}
      responses:
        "201":
          description: The new rule.
          content: {application/vnd.api+json: {schema: {$ref: "#/components/schemas/AlertRuleDocument"}}}
        <<: *json-api-refusals
  /api/v2/stateful-alert-rules/{id}:
    parameters: [{$ref: "#/components/parameters/ID"}]
    get:
      operationId: getAlertRule
      tags: [alert rules]
      summary: Read an alert rule
      x-permission: the viewer, operator or admin role
      security: [{bearer: []}]
      responses:
        "200":
          description: The rule.
          content: {application/vnd.api+json: {schema: {$ref: "#/components/schemas/AlertRuleDocument"}}}
        <<: *json-api-refusals
    patch:
      operationId: updateAlertRule
      tags: [alert rules]
      summary: Change an alert rule
      x-permission: the operator or admin role
      security: [{bearer: []}]
      requestBody:
        required: true
        content: {application/vnd.api+json: {schema: {$ref: "#/components/schemas/AlertRuleUpdate"}}}
      responses:
        "200":
          description: The rule.
          content: {application/vnd.api+json: {schema: {$ref: "#/components/schemas/AlertRuleDocument"}}}
        <<: *json-api-refusals
    delete:
      operationId: deleteAlertRule
      tags: [alert rules]
      summary: Delete an alert rule
      x-permission: the operator or admin role
      security: [{bearer: []}]
      responses:
        "200":
          description: The deleted rule (inferred).
          content: {application/vnd.api+json: {schema: {$ref: "#/components/schemas/AlertRuleDocument"}}}
        <<: *json-api-refusals
  /api/v2/event-rules:
    get:
      operationId: listEventRules
      tags: [event rules]
      summary: List event rules, in no set order
      x-permission: observability.rules.view
      security: [{bearer: []}]
      parameters:
        - {name: "filter[name]", in: query, description: Exact match., schema: {type: string}}
      responses:
        "200":
          description: Every row, since no page is asked for (inferred).
          content: {application/vnd.api+json: {schema: {$ref: "#/components/schemas/EventRuleList"}}}
        <<: *json-api-refusals
    post:
      operationId: createEventRule
      tags: [event rules]
      summary: Create an event rule
      description: >-
        Unique by `name`.
      x-permission: observability.rules.create
      security: [{bearer: []}]
      requestBody:
        required: true
        content: {application/vnd.api+json: {schema: {$ref: "#/components/schemas/EventRuleCreate"}}}
      responses:
        "201":
          description: The new rule.
          content: {application/vnd.api+json: {schema: {$ref: "#/components/schemas/EventRuleDocument"}}}
        <<: *json-api-refusals
  /api/v2/event-rules/{id}:
    parameters: [{$ref: "#/components/parameters/ID"}]
    get:
      operationId: getEventRule
      tags: [event rules]
      summary: Read an event rule
      x-permission: observability.rules.view
      security: [{bearer: []}]
      responses:
        "200":
          description: The rule.
          content: {application/vnd.api+json: {schema: {$ref: "#/components/schemas/EventRuleDocument"}}}
        <<: *json-api-refusals
    patch:
      operationId: updateEventRule
      tags: [event rules]
      summary: Change an event rule
      x-permission: observability.rules.update
      security: [{bearer: []}]
      requestBody:
        required: true
        content: {application/vnd.api+json: {schema: {$ref: "#/components/schemas/EventRuleUpdate"}}}
      responses:
        "200":
          description: The rule.
          content: {application/vnd.api+json: {schema: {$ref: "#/components/schemas/EventRuleDocument"}}}
        <<: *json-api-refusals
    delete:
      operationId: deleteEventRule
      tags: [event rules]
      summary: Delete an event rule
      x-permission: observability.rules.delete
      security: [{bearer: []}]
      responses:
        "200":
          description: The deleted rule (inferred).
          content: {application/vnd.api+json: {schema: {$ref: "#/components/schemas/EventRuleDocument"}}}
        <<: *json-api-refusals
  /api/v2/notification-routes:
    get:
      operationId: listNotificationRoutes
      tags: [notifications]
      summary: List routes, in no set order
      x-permission: notifications.routes.view
      security: [{bearer: []}]
      parameters:
        - {name: "filter[id]", in: query, description: Exact match., schema: {type: string, format: uuid}}
        - {name: "filter[name]", in: query, description: Exact match., schema: {type: string}}
        - &delivery-filter
          name: "filter[deliveries][alert_id]"
          in: query
          description: Only routes with one delivery that passes all such filters. None without notifications.deliveries.view. A server may answer 400 (inferred).
          schema: {type: string}
        - {<<: *delivery-filter, name: "filter[deliveries][channel_id]"}
        - {<<: *delivery-filter, name: "filter[deliveries][state]"}
        - {<<: *delivery-filter, name: "filter[deliveries][lifecycle_reason]"}
        - {<<: *delivery-filter, name: "filter[deliveries][suppression_reason]"}
        - {<<: *delivery-filter, name: "filter[deliveries][is_test]", schema: {type: boolean}}
      responses:
        "200":
          description: Every row, with no paging. An account without the permission gets none.
          content: {application/vnd.api+json: {schema: {$ref: "#/components/schemas/NotificationRouteList"}}}
        <<: *json-api-refusals
    post:
      operationId: createNotificationRoute
      tags: [notifications]
      summary: Create a route, which can never be deleted
      x-permission: notifications.routes.manage
      security: [{bearer: []}]
      requestBody:
        required: true
        content: {application/vnd.api+json: {schema: {$ref: "#/components/schemas/NotificationRouteCreate"}}}
      responses:
        "201":
          description: The new route.
          content: {application/vnd.api+json: {schema: {$ref: "#/components/schemas/NotificationRouteDocument"}}}
        <<: *json-api-refusals
  /api/v2/notification-routes/{id}:
    parameters: [{$ref: "#/components/parameters/ID"}]
    patch:
      operationId: updateNotificationRoute
      tags: [notifications]
      summary: Change a route
      x-permission: notifications.routes.manage
      security: [{bearer: []}]
      requestBody:
        required: true
        content: {application/vnd.api+json: {schema: {$ref: "#/components/schemas/NotificationRouteUpdate"}}}
      responses:
        "200":
          description: The route.
          content: {application/vnd.api+json: {schema: {$ref: "#/components/schemas/NotificationRouteDocument"}}}
        <<: *json-api-refusals
  /api/v2/notification-routes/{id}/enable:
    parameters: [{$ref: "#/components/parameters/ID"}]
    patch:
      operationId: enableNotificationRoute
      tags: [notifications]
      summary: Enable a route, which is safe to repeat. Only the UI disables one
      x-permission: notifications.routes.manage
      security: [{bearer: []}]
      requestBody:
        required: true
        content: {application/vnd.api+json: {schema: {$ref: "#/components/schemas/NotificationRouteEnable"}}}
      responses:
        "200":
          description: The route.
          content: {application/vnd.api+json: {schema: {$ref: "#/components/schemas/NotificationRouteDocument"}}}
        <<: *json-api-refusals
  /api/v2/notification-escalation-policies:
    get:
      operationId: listEscalationPolicies
      tags: [notifications]
      summary: List escalation policies
      x-permission: notifications.routes.view
      security: [{bearer: []}]
      responses:
        "200":
          description: Every row, with no paging. An account without the permission gets none.
          content: {application/vnd.api+json: {schema: {$ref: "#/components/schemas/EscalationPolicyList"}}}
        <<: *json-api-refusals
    post:
      operationId: createEscalationPolicy
      tags: [notifications]
      summary: Create a policy, which can never be changed
      x-permission: notifications.routes.manage
      security: [{bearer: []}]
      requestBody:
        required: true
        content: {application/vnd.api+json: {schema: {$ref: "#/components/schemas/EscalationPolicyCreate"}}}
      responses:
        "201":
          description: The new policy.
          content: {application/vnd.api+json: {schema: {$ref: "#/components/schemas/EscalationPolicyDocument"}}}
        <<: *json-api-refusals
  /api/v2/notification-escalation-steps:
    get:
      operationId: listEscalationSteps
      tags: [notifications]
      summary: List the steps of policies
      x-permission: notifications.routes.view
      security: [{bearer: []}]
      parameters:
        - {name: "filter[policy_id]", in: query, description: Exact match., schema: {type: string, format: uuid}}
        - {name: "filter[step_channels][channel_id]", in: query, description: "Only steps that notify this channel, which is the one way to read links. A server may answer 400 (inferred).", schema: {type: string, format: uuid}}
        - {name: "filter[step_channels][channel_id][in][]", in: query, description: "Only steps that notify one of these channels. A server may answer 400 (inferred).", schema: {type: array, items: {type: string, format: uuid}}}
      responses:
        "200":
          description: Every row, with no paging. An account without the permission gets none.
          content: {application/vnd.api+json: {schema: {$ref: "#/components/schemas/EscalationStepList"}}}
        <<: *json-api-refusals
    post:
      operationId: createEscalationStep
      tags: [notifications]
      summary: Add a step to a policy
      x-permission: notifications.routes.manage
      security: [{bearer: []}]
      requestBody:
        required: true
        content: {application/vnd.api+json: {schema: {$ref: "#/components/schemas/EscalationStepCreate"}}}
      responses:
        "201":
          description: The new step.
          content: {application/vnd.api+json: {schema: {$ref: "#/components/schemas/EscalationStepDocument"}}}
        <<: *json-api-refusals
  /api/v2/notification-escalation-step-channels:
    post:
      operationId: linkStepChannel
      tags: [notifications]
      summary: Have a step notify a channel
      x-permission: notifications.routes.manage
      security: [{bearer: []}]
      requestBody:
        required: true
        content: {application/vnd.api+json: {schema: {$ref: "#/components/schemas/StepChannelCreate"}}}
      responses:
        "201":
          description: The link, also when it was there already.
          content: {application/vnd.api+json: {schema: {$ref: "#/components/schemas/StepChannelDocument"}}}
        <<: *json-api-refusals
  /api/v2/notification-channels:
    get:
      operationId: listNotificationChannels
      tags: [notifications]
      summary: List channels, which only the UI makes
      x-permission: notifications.channels.view
      security: [{bearer: []}]
      responses:
        "200":
          description: Every row, with no paging. An account without the permission gets none.
          content: {application/vnd.api+json: {schema: {$ref: "#/components/schemas/NotificationChannelList"}}}
        <<: *json-api-refusals
  /api/v2/alerts:
    get:
      operationId: listAlerts
      tags: [alerts]
      summary: List alerts. A resolved one is removed three days after it fired
      x-permission: the viewer, operator or admin role
      security: [{bearer: []}]
      parameters:
        - {name: "filter[title]", in: query, description: Exact match., schema: {type: string}}
        - {name: "filter[status]", in: query, description: Exact match., schema: {type: string}}
      responses:
        "200":
          description: Every row, since no page is asked for.
          content: {application/vnd.api+json: {schema: {$ref: "#/components/schemas/AlertList"}}}
        <<: *json-api-refusals
  /api/v2/alerts/{id}/acknowledge:
    parameters: [{$ref: "#/components/parameters/ID"}]
    patch:
      operationId: acknowledgeAlert
      tags: [alerts]
      summary: Acknowledge an alert, which stops its repeats and most later steps
      x-permission: the operator or admin role
      security: [{bearer: []}]
      requestBody:
        required: true
        content: {application/vnd.api+json: {schema: {$ref: "#/components/schemas/AlertAcknowledge"}}}
      responses: &alert-changed
        "200":
          description: The alert.
          content: {application/vnd.api+json: {schema: {$ref: "#/components/schemas/AlertDocument"}}}
        <<: *json-api-refusals
  /api/v2/alerts/{id}/resolve:
    parameters: [{$ref: "#/components/parameters/ID"}]
    patch:
      operationId: resolveAlert
      tags: [alerts]
      summary: Resolve an alert. That stops its later steps, and sends no all-clear (inferred)
      x-permission: the operator or admin role
      security: [{bearer: []}]
      requestBody:
        required: true
        content: {application/vnd.api+json: {schema: {$ref: "#/components/schemas/AlertResolve"}}}
      responses: *alert-changed
  /api/v2/alerts/active:
    get:
      operationId: listOpenAlerts
      tags: [alerts]
      summary: List the alerts that are pending, acknowledged or escalated
      x-permission: the viewer, operator or admin role
      security: [{bearer: []}]
      responses:
        "200":
          description: Every open alert, with no paging.
          content: {application/vnd.api+json: {schema: {$ref: "#/components/schemas/AlertList"}}}
        <<: *json-api-refusals
  /api/admin/role-profiles:
    get:
      operationId: listRoleProfiles
      tags: [role profiles]
      summary: List role profiles, the built-in ones first
      x-permission: settings.rbac.manage
      security: [{bearer: []}]
      responses:
        "200":
          description: Every profile.
          content: {application/json: {schema: {type: array, items: {$ref: "#/components/schemas/RoleProfile"}}}}
        <<: *refusals
    post:
      operationId: createRoleProfile
      tags: [role profiles]
      summary: Create a role profile
      description: >-
        Unique by `name`.
      x-permission: settings.rbac.manage
      security: [{bearer: []}]
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/RoleProfileCreate"}}}
      responses:
        "201":
          description: The new profile.
          content: {application/json: {schema: {$ref: "#/components/schemas/RoleProfile"}}}
        <<: *refusals
  /api/admin/role-profiles/catalog:
    get:
      operationId: listPermissions
      tags: [role profiles]
      summary: List the permissions that a profile can hold
      x-permission: settings.rbac.manage
      security: [{bearer: []}]
      responses:
        "200":
          description: The catalog.
          content: {application/json: {schema: {type: array, items: {$ref: "#/components/schemas/PermissionSection"}}}}
        <<: *refusals
  /api/admin/role-profiles/{id}:
    parameters: [{$ref: "#/components/parameters/ID"}]
    get:
      operationId: getRoleProfile
      tags: [role profiles]
      summary: Read a role profile
      description: >-
        An unknown ID gets 422 with the single detail `Validation error` (inferred).
      x-permission: settings.rbac.manage
      security: [{bearer: []}]
      responses:
        "200":
          description: The profile.
          content: {application/json: {schema: {$ref: "#/components/schemas/RoleProfile"}}}
        <<: *refusals
    patch:
      operationId: updateRoleProfile
      tags: [role profiles]
      summary: Change a role profile
      description: >-
        An unknown ID gets 400 `role_profile_not_found`, and a built-in profile 400 `system_profile_not_mutable`.
      x-permission: settings.rbac.manage
      security: [{bearer: []}]
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/RoleProfileUpdate"}}}
      responses:
        "200":
          description: The profile.
          content: {application/json: {schema: {$ref: "#/components/schemas/RoleProfile"}}}
        <<: *refusals
    delete:
      operationId: deleteRoleProfile
      tags: [role profiles]
      summary: Delete a role profile
      description: >-
        An unknown ID gets 400 `role_profile_not_found`, and a built-in profile 400 `system_profile_not_mutable`.
      x-permission: settings.rbac.manage
      security: [{bearer: []}]
      responses:
        "200":
          description: Deleted, and detached from its users and groups.
          content: {application/json: {schema: {$ref: "#/components/schemas/Deleted"}}}
        <<: *refusals
  /api/admin/plugin-assignments:
    get:
      operationId: listPluginAssignments
      tags: [plugins]
      summary: List plugin assignments, newest first
      x-permission: plugins.view
      parameters:
        - {name: agent_uid, in: query, description: Exact match., schema: {type: string}}
        - {name: plugin_package_id, in: query, description: Exact match., schema: {type: string, format: uuid}}
        - {name: plugin_id, in: query, description: Exact match., schema: {type: string}}
        - $ref: "#/components/parameters/PluginLimit"
      responses:
        "200":
          description: Up to `limit` rows. There is no paging.
          content: {application/json: {schema: {type: array, items: {$ref: "#/components/schemas/PluginAssignment"}}}}
        <<: *refusals
    post:
      operationId: createPluginAssignment
      tags: [plugins]
      summary: Assign a plugin package to an agent
      description: >-
        422 on `agent_uid` unless the agent is connected now, in one partition. 422 on `plugin_package_id` when the
        package is not approved, a policy assigns it already, or the agent has an enabled assignment of any version of
        the plugin. 422 on `params` when they break the package's schema.
      x-permission: plugins.assign and settings.plugins.manage
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/PluginAssignmentCreate"}}}
      responses:
        "201":
          description: The new assignment.
          content: {application/json: {schema: {$ref: "#/components/schemas/PluginAssignment"}}}
        <<: *refusals
  /api/admin/plugin-assignments/{id}:
    parameters: [{$ref: "#/components/parameters/ID"}]
    get:
      operationId: getPluginAssignment
      tags: [plugins]
      summary: Read a plugin assignment
      x-permission: plugins.view
      responses:
        "200":
          description: The assignment.
          content: {application/json: {schema: {$ref: "#/components/schemas/PluginAssignment"}}}
        <<: *refusals
    patch:
      operationId: updatePluginAssignment
      tags: [plugins]
      summary: Change a plugin assignment
      description: >-
        422 on `plugin_package_id` once the package is revoked, whatever is sent.
      x-permission: plugins.assign and settings.plugins.manage
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/PluginAssignmentUpdate"}}}
      responses:
        "200":
          description: The assignment.
          content: {application/json: {schema: {$ref: "#/components/schemas/PluginAssignment"}}}
        <<: *refusals
    delete:
      operationId: deletePluginAssignment
      tags: [plugins]
      summary: Delete a plugin assignment
      description: >-
        422 on `source` when a policy owns the assignment.
      x-permission: plugins.assign and settings.plugins.manage
      responses:
        "204":
          description: Deleted.
        <<: *refusals
  /api/admin/plugin-packages:
    get:
      operationId: listPluginPackages
      tags: [plugins]
      summary: List plugin packages, newest first
      x-permission: plugins.view
      parameters:
        - {name: plugin_id, in: query, description: Exact match., schema: {type: string}}
        - {name: status, in: query, description: Comma-separated statuses., schema: {type: string}}
        - {name: source_type, in: query, description: Comma-separated source types., schema: {type: string}}
        - $ref: "#/components/parameters/PluginLimit"
      responses:
        "200":
          description: Up to `limit` rows. There is no paging.
          content: {application/json: {schema: {type: array, items: {$ref: "#/components/schemas/PluginPackage"}}}}
        <<: *refusals
  /api/admin/plugin-packages/{id}:
    parameters: [{$ref: "#/components/parameters/ID"}]
    get:
      operationId: getPluginPackage
      tags: [plugins]
      summary: Read a plugin package
      x-permission: plugins.view
      responses:
        "200":
          description: The package.
          content: {application/json: {schema: {$ref: "#/components/schemas/PluginPackage"}}}
        <<: *refusals
  /api/admin/agents:
    get:
      operationId: listAgents
      tags: [server]
      summary: List agents, the most recently seen first
      x-permission: settings.edge.manage
      parameters:
        - $ref: "#/components/parameters/AgentLimit"
      responses:
        "200":
          description: Up to `limit` rows. There is no paging.
          content: {application/json: {schema: {$ref: "#/components/schemas/AgentList"}}}
        <<: *refusals
  /api/v2/declarative-checks:
    get:
      operationId: listDeclarativeChecks
      tags: [checks]
      summary: List checks, by slug
      x-permission: declarative_checks.view
      security: [{bearer: []}]
      parameters:
        - {name: state, in: query, description: Exact match., schema: {$ref: "#/components/schemas/CheckState"}}
        - {name: pack_id, in: query, description: Exact match., schema: {type: string}}
      responses:
        "200":
          description: Every check. A row's `credential_bindings` is always empty, and its rollup zero.
          content: {application/json: {schema: {$ref: "#/components/schemas/DeclarativeCheckList"}}}
        <<: *refusals
        "429": {$ref: "#/components/responses/RateLimited"}
    post:
      operationId: createDeclarativeCheck
      tags: [checks]
      summary: Create a check
      description: A taken slug, or a binding to a secret or rule that does not exist, gets 500 (inferred).
      x-permission: declarative_checks.manage
      security: [{bearer: []}]
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/DeclarativeCheckCreate"}}}
      responses:
        "201": &one-check
          description: The check. Its ETag is never compared with anything.
          content: {application/json: {schema: {$ref: "#/components/schemas/DeclarativeCheckDocument"}}}
        <<: *refusals
        "429": {$ref: "#/components/responses/RateLimited"}
  /api/v2/declarative-checks/{slug}:
    parameters: [{name: slug, in: path, required: true, schema: {type: string}}]
    get:
      operationId: getDeclarativeCheck
      tags: [checks]
      summary: Read a check, with its bindings and instances
      x-permission: declarative_checks.view
      security: [{bearer: []}]
      responses:
        "200": *one-check
        <<: *refusals
        "429": {$ref: "#/components/responses/RateLimited"}
    put:
      operationId: updateDeclarativeCheck
      tags: [checks]
      summary: Change the fields that the body holds
      description: "`If-Match` is ignored. `credential_bindings` adds or overwrites, and no route removes one."
      x-permission: declarative_checks.manage
      security: [{bearer: []}]
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/DeclarativeCheckUpdate"}}}
      responses:
        "200": *one-check
        <<: *refusals
        "422":
          description: "`validation_error`, or `managed_detach_confirmation_required` for a check that a pack manages."
          content:
            application/json:
              schema: {anyOf: [{$ref: "#/components/schemas/Problem"}, {$ref: "#/components/schemas/JSONAPIProblem"}]}
        "429": {$ref: "#/components/responses/RateLimited"}
    delete:
      operationId: deleteDeclarativeCheck
      tags: [checks]
      summary: Delete a check, with its bindings, instances and generated alert rule
      x-permission: declarative_checks.manage
      security: [{bearer: []}]
      responses:
        "204": {description: Deleted.}
        <<: *refusals
        "429": {$ref: "#/components/responses/RateLimited"}
  /api/admin/users:
    get:
      operationId: listUsers
      tags: [users]
      summary: List users, newest first
      x-permission: settings.auth.manage
      security: [{bearer: []}]
      parameters:
        - {name: limit, in: query, description: The most rows to return. It has no cap., schema: {type: integer, minimum: 1, default: 100}}
        - {name: role, in: query, description: Exact match. An unknown value is ignored., schema: {type: string}}
        - {name: status, in: query, description: Exact match. An unknown value is ignored., schema: {type: string}}
      responses:
        "200":
          description: Up to `limit` users. There is no paging, and nothing says that rows were left out.
          content: {application/json: {schema: {type: array, items: {$ref: "#/components/schemas/User"}}}}
        <<: *refusals
    post:
      operationId: createUser
      tags: [users]
      summary: Create a user
      description: >-
        Unique by `email`, in any letter case, deactivated users included. No route deletes a user.
      x-permission: settings.auth.manage
      security: [{bearer: []}]
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/UserCreate"}}}
      responses:
        "201":
          description: The user.
          content: {application/json: {schema: {$ref: "#/components/schemas/User"}}}
        <<: *refusals
  /api/admin/users/{id}:
    parameters: [{$ref: "#/components/parameters/ID"}]
    get:
      operationId: getUser
      tags: [users]
      summary: Read a user
      description: >-
        An unknown ID gets 422 (inferred).
      x-permission: settings.auth.manage
      security: [{bearer: []}]
      responses:
        "200":
          description: The user.
          content: {application/json: {schema: {$ref: "#/components/schemas/User"}}}
        <<: *refusals
    patch:
      operationId: updateUser
      tags: [users]
      summary: Change a user
      x-permission: settings.auth.manage
      security: [{bearer: []}]
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/UserUpdate"}}}
      responses:
        "200":
          description: The user.
          content: {application/json: {schema: {$ref: "#/components/schemas/User"}}}
        <<: *refusals
  /api/admin/users/{id}/deactivate:
    parameters: [{$ref: "#/components/parameters/ID"}]
    post:
      operationId: deactivateUser
      tags: [users]
      summary: Deactivate a user
      x-permission: settings.auth.manage
      security: [{bearer: []}]
      responses:
        "200":
          description: The user.
          content: {application/json: {schema: {$ref: "#/components/schemas/User"}}}
        <<: *refusals
  /api/admin/users/{id}/reactivate:
    parameters: [{$ref: "#/components/parameters/ID"}]
    post:
      operationId: reactivateUser
      tags: [users]
      summary: Reactivate a user
      x-permission: settings.auth.manage
      security: [{bearer: []}]
      responses:
        "200":
          description: The user.
          content: {application/json: {schema: {$ref: "#/components/schemas/User"}}}
        <<: *refusals
  /api/admin/users/{id}/local-login:
    parameters: [{$ref: "#/components/parameters/ID"}]
    post:
      operationId: setUserLocalLogin
      tags: [users]
      summary: Allow or forbid a user's sign-in by password
      description: >-
        Only newer servers have it. Any body but `enabled` = true turns it off.
      x-permission: settings.auth.manage
      security: [{bearer: []}]
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/UserLocalLogin"}}}
      responses:
        "200":
          description: The user.
          content: {application/json: {schema: {$ref: "#/components/schemas/User"}}}
        <<: *refusals
  /api/admin/authorization-settings:
    get:
      operationId: getAuthorizationSettings
      tags: [users]
      summary: Read the roles that SSO gives
      x-permission: settings.auth.manage
      security: [{bearer: []}]
      responses:
        "200":
          description: The settings.
          content: {application/json: {schema: {$ref: "#/components/schemas/AuthorizationSettings"}}}
        <<: *refusals
    put:
      operationId: updateAuthorizationSettings
      tags: [users]
      summary: Change the settings that the body holds
      x-permission: settings.auth.manage
      security: [{bearer: []}]
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/AuthorizationSettingsUpdate"}}}
      responses:
        "200":
          description: The settings.
          content: {application/json: {schema: {$ref: "#/components/schemas/AuthorizationSettings"}}}
        <<: *refusals
  /api/admin/edge-sites:
    get:
      operationId: listEdgeSites
      tags: [edge sites]
      summary: List edge sites, newest first
      x-permission: settings.edge.manage
      responses:
        "200":
          description: Every site.
          content: {application/json: {schema: {$ref: "#/components/schemas/EdgeSiteList"}}}
        <<: *refusals
    post:
      operationId: createEdgeSite
      tags: [edge sites]
      summary: Create an edge site
      x-permission: settings.edge.manage
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/EdgeSiteCreate"}}}
      responses:
        "201":
          description: The site.
          content: {application/json: {schema: {$ref: "#/components/schemas/EdgeSiteDocument"}}}
        <<: *refusals
  /api/admin/edge-sites/{id}:
    parameters: [{$ref: "#/components/parameters/ID"}]
    get:
      operationId: getEdgeSite
      tags: [edge sites]
      summary: Read an edge site
      x-permission: settings.edge.manage
      responses:
        "200":
          description: The site.
          content: {application/json: {schema: {$ref: "#/components/schemas/EdgeSiteDocument"}}}
        <<: *refusals
    delete:
      operationId: deleteEdgeSite
      tags: [edge sites]
      summary: Delete an edge site and its leaf server
      x-permission: settings.edge.manage
      responses:
        "204": {description: Deleted.}
        <<: *refusals
  /api/srql/catalog:
    get:
      operationId: getQueryCatalog
      tags: [server]
      summary: Read the SRQL catalog
      description: >-
        Limited to 120 requests a minute from one address.
      security: [{bearer: []}]
      responses:
        "200":
          description: The catalog. It is used only to prove that a token is accepted.
          content: {application/json: {schema: {$ref: "#/components/schemas/JSONObject"}}}
        <<: *refusals
        "429": {$ref: "#/components/responses/RateLimited"}
  /api/query:
    post:
      operationId: runQuery
      tags: [server]
      summary: Run an SRQL query
      description: >-
        The permission depends on the entity that is queried. A query that does not parse, and a database failure,
        get 400 with the reason as `error`.
      x-read-only: true
      security: [{bearer: []}]
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/QueryRequest"}}}
      responses:
        "200":
          description: One page of rows.
          content: {application/json: {schema: {$ref: "#/components/schemas/QueryPage"}}}
        <<: *refusals
        "429": {$ref: "#/components/responses/RateLimited"}
  /oauth/token:
    post:
      operationId: createAccessToken
      tags: [server]
      summary: Exchange client credentials for a token
      description: >-
        HTTP Basic may carry the ID and the secret instead, not URL-encoded, and wins over the body. There is no
        refresh token. Limited to 20 attempts a minute from one address, successes included.
      security: []
      requestBody:
        required: true
        content: {application/x-www-form-urlencoded: {schema: {$ref: "#/components/schemas/AccessTokenRequest"}}}
      responses:
        "200":
          description: The token, which acts as the user who owns the client.
          content: {application/json: {schema: {$ref: "#/components/schemas/AccessToken"}}}
        "400": {$ref: "#/components/responses/OAuthRefusal"}
        "401": {$ref: "#/components/responses/OAuthRefusal"}
        "403": {$ref: "#/components/responses/OAuthRefusal"}
        "404": {$ref: "#/components/responses/NotFound"}
        "429": {$ref: "#/components/responses/RateLimited"}
        "500": {$ref: "#/components/responses/OAuthRefusal"}
        "503": {$ref: "#/components/responses/Unavailable"}
  /health/ready:
    get:
      operationId: getReadiness
      tags: [server]
      summary: Ask whether the server is ready
      security: []
      responses:
        "200":
          description: The word `ready`.
          content: {text/plain: {schema: {type: string}}}
        "503": {$ref: "#/components/responses/Unavailable"}
  /api/docs/v1/admin/openapi.json:
    get:
      operationId: getPublishedDocument
      tags: [server]
      summary: Read ServiceRadar's own OpenAPI document
      security: []
      responses:
        "200":
          description: An OpenAPI 3.0.3 document.
          content: {application/json: {schema: {$ref: "#/components/schemas/JSONObject"}}}
        "503": {$ref: "#/components/responses/Unavailable"}

components:
  securitySchemes:
    apiKey: {type: apiKey, in: header, name: X-API-Key, description: A key that is bound to a user.}
    bearer: {type: http, scheme: bearer, description: Wins when both are sent.}

  headers:
    ETag:
      description: >-
        The object's `updated_at` in double quotes. Every write to the row moves it, the server's own health probes,
        syncs and rule tests included; a PATCH that changes nothing does not (both inferred).
      schema: {type: string}
    RetryAfter:
      description: Seconds to wait.
      schema: {type: integer}

  parameters:
    ID: {name: id, in: path, required: true, schema: {type: string, format: uuid}}
    Limit:
      name: limit
      in: query
      description: The most rows to return. Except for repositories, a larger value is cut down without notice.
      schema: {type: integer, minimum: 1, maximum: 500, default: 200}
    PluginLimit:
      name: limit
      in: query
      description: The most rows to return. A larger value is cut down, and a bad one means the default.
      schema: {type: integer, minimum: 1, maximum: 500, default: 100}
    AgentLimit:
      name: limit
      in: query
      description: The most rows to return. A larger value is cut down, and a bad one means the default.
      schema: {type: integer, minimum: 1, maximum: 1000, default: 200}
    After: {name: after, in: query, description: The previous page's `next_cursor`., schema: {type: string}}
    IfMatch: &if-match
      name: If-Match
      in: header
      description: Exactly one strong ETag. `*` and a weak tag get 400 `invalid_precondition`; a stale tag gets 409.
      schema: {type: string}
    RequiredIfMatch: {<<: *if-match, required: true}
    IdempotencyKey: &idempotency-key
      name: Idempotency-Key
      in: header
      description: >-
        Makes a request safe to repeat. A success leaves a receipt for good, scoped by account, OAuth client and
        path. The same key and body then get the object as it is now, or 410 once it is deleted; another body gets
        409 `idempotency_conflict`. The body may hold no fractional number (400 `invalid_idempotent_request`).
      schema: {type: string, format: uuid}
    RequiredIdempotencyKey: {<<: *idempotency-key, required: true}

  responses:
    BadRequest:
      description: >-
        `invalid_request` with a message, `invalid_precondition`, `idempotency_key_required`,
        `invalid_idempotency_key`, `invalid_idempotent_request`, or a code that the operation names.
      content: &problem {application/json: {schema: {$ref: "#/components/schemas/Problem"}}}
    Unauthorized:
      description: A bad or expired credential, an inactive user, or a static key that has no user.
      content: *problem
    Forbidden:
      description: "`insufficient_scope` for the token's scope; anything else for the account's permission."
      content: *problem
    NotFound:
      description: No such object. A server too old to have the route answers the same (inferred).
      content: *problem
    Conflict:
      description: >-
        `conflict` for a stale `If-Match`, `idempotency_conflict`, `idempotency_in_progress`, or a delete guard.
      content: *problem
    KeySpent:
      description: "`idempotency_resource_deleted`: the object that this key made is gone."
      content: *problem
    Invalid:
      description: >-
        `validation_error`. A uniqueness clash says `has already been taken` on one field of the key. The one detail
        `Validation error`, with no field, is also how some builds say that an object or a key's object is gone.
      content: *problem
    PreconditionRequired: {description: "`precondition_required`: no `If-Match`.", content: *problem}
    InternalError: {description: "`internal_error`; also a taken role profile name, and the delete of a controller that past runs refer to.", content: *problem}
    OAuthRefusal:
      description: >-
        `invalid_request`, `unsupported_grant_type`, `invalid_client`, `unauthorized_client` (no scope is left, or
        `mcp` is switched off) or `server_error`.
      content: *problem
    RateLimited:
      description: "`rate_limited` or `slow_down`."
      headers: {Retry-After: {$ref: "#/components/headers/RetryAfter"}}
      content: *problem
    Unavailable:
      description: >-
        Plain text while migrations run or the database is away, or `idempotency_unavailable`, which is either a
        passing fault or, every time, a taken name or a reference to nothing under an idempotency key.
      headers: {Retry-After: {$ref: "#/components/headers/RetryAfter"}}
      content:
        <<: *problem
        text/plain: {schema: {type: string}}
    JSONAPIRefusal:
      description: A JSON:API error document, or the flat body for a weak scope or a missing route.
      content:
        <<: *problem
        application/vnd.api+json: {schema: {$ref: "#/components/schemas/JSONAPIProblem"}}

  schemas:
    QueryRequest:
      type: object
      required: [query]
      properties:
        query: {type: string, description: SRQL., example: "in:devices"}
        limit:
          type: integer
          description: The page size, which overrides a `limit:` in the query. With neither it is 100. A server may cap it.
        cursor: {type: string, description: "An earlier page's `next_cursor`. It is an offset, so a row can repeat or be lost."}
    QueryPage:
      type: object
      required: [results, pagination]
      properties:
        results:
          type: array
          description: Objects whose keys depend on the entity, or scalars (inferred).
          items: {x-go-type: json.RawMessage}
        pagination: {$ref: "#/components/schemas/QueryPagination"}
        error: {type: string, nullable: true, description: Always null.}
    QueryPagination:
      type: object
      properties:
        next_cursor: {type: string, nullable: true, description: "Set only on a full page, so the last page may be empty."}
        prev_cursor: {type: string, nullable: true}
        limit: {type: integer}

    JSONObject: &json-object
      type: object
      additionalProperties: true
      x-go-type: json.RawMessage

    Problem:
      type: object
      properties:
        error: {type: string, description: A code.}
        message: {type: string}
        error_description: {type: string}
        details: {type: array, items: {$ref: "#/components/schemas/ProblemDetail"}}
        errors: {type: object, required: [detail], properties: {detail: {type: string}}}
        granted: {type: array, items: {type: string}}
        retry_after: {type: integer}
    ProblemDetail:
      type: object
      required: [message]
      properties:
        field: {type: string}
        message: {type: string, description: "May hold an unfilled `%{min}`, or say only `Validation error`."}
    JSONAPIProblem:
      type: object
      required: [errors]
      properties:
        errors:
          type: array
          items:
            type: object
            properties:
              id: {type: string}
              status: {type: string}
              code: {type: string}
              title: {type: string}
              detail: {type: string}
              source: {type: object, properties: {pointer: {type: string}}}
              meta: *json-object
    Deleted:
      type: object
      required: [status]
      properties: {status: {type: string, enum: [deleted]}}

    # Secrets

    CredentialSecretUpdate:
      type: object
      properties: &secret-fields
        name: {type: string, description: Name of the secret. Unique for its provider., example: awx reader}
        description: &description {type: string, nullable: true, description: A note for people.}
    CredentialSecretCreate:
      type: object
      required: [name, provider, auth_method, values]
      properties:
        <<: *secret-fields
        provider: &secret-provider
          type: string
          description: >-
            The integration that the secret is for, such as `awx`, `snmp`, `proxmox` or `vulncheck`. Installed
            plugins add others.
          example: awx
        auth_method:
          type: string
          description: >-
            How the integration signs in, such as `bearer_token` for `awx`. It decides which keys the material has.
          example: bearer_token
        values: &secret-values
          type: object
          writeOnly: true
          additionalProperties: {type: string}
          description: >-
            The secret material, by key. Values are not trimmed, and hold at most 16,384 bytes unless the plugin
            says otherwise.
    CredentialSecretRotation:
      type: object
      required: [values]
      properties: {values: *secret-values}
    CredentialSecret:
      type: object
      description: A credential that ServiceRadar stores encrypted and lends to agents. Its material is never returned.
      required: [id, name, provider, credential_kind, source_type, rotation_state, metadata, inserted_at, updated_at]
      properties:
        <<: *secret-fields
        id: &id {type: string, format: uuid, description: The object's UUID.}
        provider: *secret-provider
        credential_kind:
          type: string
          enum: [api_token, username_password, ssh_private_key, certificate, snmp, opaque]
          description: What sort of material the secret holds.
        username: {type: string, nullable: true, description: "The method's public field, such as the user name."}
        public_fingerprint:
          type: string
          nullable: true
          description: An SSH key's fingerprint, or else `sha256:` and the unsalted SHA-256 of the material.
        source_type:
          type: string
          enum: [internal_encrypted, external_reference]
          description: Where the material is kept.
        rotation_state:
          type: string
          enum: [active, rotation_due, rotating, rotation_failed, disabled]
          description: Where the secret stands in its rotation cycle.
        last_rotated_at:
          {type: string, format: date-time, nullable: true, description: When the material was created or last rotated.}
        next_rotation_due_at:
          type: string
          format: date-time
          nullable: true
          description: When the next rotation is due. Newer servers set it 90 days ahead for AWX secrets.
        metadata:
          type: object
          description: What the server notes about the secret.
          additionalProperties: true
          properties:
            auth_method: {type: string, description: Absent on older secrets.}
        inserted_at: &inserted-at {type: string, format: date-time, description: When the object was created.}
        updated_at: &updated-at
          {type: string, format: date-time, description: "When the object was last written, by anyone or by the server."}

    # Rules

    ScopeType:
      type: string
      enum: [agent, gateway, partition]
      description: What `scope_value` names.
    CredentialRuleUpdate:
      type: object
      description: Null is ignored, except where a field is nullable.
      properties: &rule-fields
        name: {type: string, description: Name of the rule. Unique for its provider and scope., example: lab switches}
        description: *description
        provider: {type: string, description: "The integration that the rule is for, such as `snmp`.", example: snmp}
        auth_method:
          type: string
          description: How the integration signs in. The server does not compare it with the secret's.
          example: community
        purpose:
          type: string
          description: >-
            What the credential may be used for, such as `snmp_monitoring`, `inventory_enrichment` or
            `console_access`.
          example: snmp_monitoring
        target_query:
          type: string
          description: The devices that the rule covers, as an SRQL query such as `in:devices tags.site:lab`.
          example: in:devices tags.site:lab
        scope_type: {$ref: "#/components/schemas/ScopeType"}
        scope_value: {type: string, description: "The agent, gateway or partition that may use the rule.", example: edge-1}
        secret_id: {type: string, format: uuid, description: The secret that the rule hands out.}
        enabled: &rule-enabled {type: boolean, description: Whether the rule is in force.}
        priority: &rule-priority {type: integer, minimum: 0, description: "Where several rules match, the lowest wins."}
        allowed_ports: &rule-ports
          type: array
          items: {type: integer, minimum: 1, maximum: 65535}
          description: The ports on which the credential may be used.
        tls_policy: &rule-tls-policy
          {type: string, enum: [verify, skip_verify], description: Whether a device's TLS certificate is verified.}
        ssh_host_key_policy: &rule-ssh-policy
          type: string
          enum: [known_hosts, trust_on_first_use, skip_verify]
          description: How a device's SSH host key is checked.
        ca_bundle_pem:
          type: string
          format: pem-certificates
          nullable: true
          description: The CA certificates that verify devices, in PEM. None may have expired.
        server_cert_fingerprint:
          type: string
          nullable: true
          pattern: ^sha256:[0-9a-f]{64}$
          x-rule: "`sha256:` and 64 hexadecimal digits, with no colons between them"
          description: The one device certificate to trust.
          example: sha256:5f0c1a7e9b3d48e2a6c4f81d07b95e3a2c6d8f40b1e7a9c35d2f6b8e0a4c7d19
        metadata: &metadata
          <<: *json-object
          description: Free-form settings that plugins read. A write replaces all of them.
    CredentialRuleCreate:
      type: object
      required: [name, provider, auth_method, purpose, target_query, scope_type, scope_value, secret_id]
      properties:
        <<: *rule-fields
        enabled: {<<: *rule-enabled, default: true}
        priority: {<<: *rule-priority, default: 100}
        allowed_ports: {<<: *rule-ports, default: []}
        tls_policy: {<<: *rule-tls-policy, default: verify}
        ssh_host_key_policy: {<<: *rule-ssh-policy, default: known_hosts}
        metadata: {<<: *metadata, default: {}}
    CredentialRule:
      type: object
      description: Says which secret an agent, gateway or partition uses for which devices, and for what.
      required: [id, name, provider, auth_method, purpose, target_query, scope_type, scope_value, secret_id, enabled,
        priority, allowed_ports, tls_policy, ssh_host_key_policy, metadata, inserted_at, updated_at]
      properties:
        <<: *rule-fields
        id: *id
        last_test_status:
          type: string
          nullable: true
          enum: [success, failed, timeout, skipped, null]
          description: The result of the last test that someone ran.
        last_tested_at: {type: string, format: date-time, nullable: true, description: When the rule was last tested.}
        last_test_message: {type: string, nullable: true, description: What the last test reported.}
        inserted_at: *inserted-at
        updated_at: *updated-at

    # Controllers

    ControllerHealth:
      type: string
      enum: [unknown, ok, degraded, unreachable, unauthorized]
      description: What the last health probe found. An enabled controller is probed every 30 s.
    AnsibleControllerUpdate:
      type: object
      description: Null is ignored, except where a field is nullable. An empty `description` clears it (inferred).
      properties: &controller-fields
        name: {type: string, description: Name of the controller. Unique., example: awx}
        description: {type: string, description: A note for people.}
        base_url:
          {type: string, description: Where the agent reaches AWX. The server does not check it., example: "https://awx.example.com"}
        agent_id: {type: string, description: The ID of the enrolled agent that talks to AWX., example: edge-1}
        sync_credential_secret_id: &controller-sync-secret
          {type: string, format: uuid, description: The secret that reads inventories and the catalog.}
        execution_credential_secret_id:
          {type: string, format: uuid, nullable: true, description: The secret that launches jobs.}
        callback_credential_secret_id:
          {type: string, format: uuid, nullable: true, description: The secret that job callbacks use.}
        inventory_sync_interval_seconds: &controller-inventory-interval
          {type: integer, minimum: 30, description: Seconds between inventory syncs.}
        catalog_sync_interval_seconds: &controller-catalog-interval
          {type: integer, minimum: 60, description: Seconds between catalog syncs.}
        enabled: &controller-enabled {type: boolean, description: Whether ServiceRadar probes and syncs the controller.}
        metadata: *metadata
    AnsibleControllerCreate:
      type: object
      required: [name, base_url, agent_id, sync_credential_secret_id]
      properties:
        <<: *controller-fields
        description: *description
        inventory_sync_interval_seconds: {<<: *controller-inventory-interval, default: 300}
        catalog_sync_interval_seconds: {<<: *controller-catalog-interval, default: 600}
        enabled: {<<: *controller-enabled, default: true}
        metadata: {<<: *metadata, default: {}}
    AnsibleController:
      type: object
      description: An AWX controller that ServiceRadar reaches through an agent.
      required: [id, name, base_url, agent_id, inventory_sync_interval_seconds, catalog_sync_interval_seconds, enabled,
        metadata, status, inserted_at, updated_at]
      properties:
        <<: *controller-fields
        id: *id
        description: *description
        sync_credential_secret_id: {<<: *controller-sync-secret, nullable: true} # null on some older rows
        status: {$ref: "#/components/schemas/ControllerHealth"}
        awx_version: {type: string, nullable: true, description: The version that AWX last reported.}
        last_health_at: &last-health-at
          {type: string, format: date-time, nullable: true, description: When the controller was last probed.}
        last_health_summary: {type: string, nullable: true, description: What the last probe reported.}
        inserted_at: *inserted-at
        updated_at: *updated-at
    AnsibleControllerReadiness:
      type: object
      description: What ServiceRadar last observed of an AWX controller. Reading it contacts nothing.
      required: [controller_id, enabled, observed_health, credential_configuration, live_preflight_required]
      properties:
        controller_id: {type: string, format: uuid, description: The controller's UUID.}
        enabled: *controller-enabled
        observed_health: {$ref: "#/components/schemas/ControllerHealth"}
        last_health_at: *last-health-at
        credential_configuration:
          type: object
          description: Which of the controller's three credentials are set.
          required: [sync, execution, callback]
          properties: {sync: {type: boolean}, execution: {type: boolean}, callback: {type: boolean}}
        live_preflight_required: {type: boolean, description: Whether a launch still checks AWX first. Always true.}

    # Repositories

    SyncStatus:
      type: string
      enum: [pending, ok, error]
      description: The result of the last sync. A change to the repository does not reset it.
    AnsibleRepositoryUpdate:
      type: object
      additionalProperties: false
      properties: &repository-fields
        name:
          type: string
          minLength: 1
          maxLength: 255
          x-length-unit: bytes
          description: Name of the repository. Unique.
          example: playbooks
        description: {<<: *description, minLength: 1, maxLength: 4096, x-length-unit: bytes}
        git_url:
          type: string
          format: https-url
          maxLength: 4096
          x-length-unit: bytes
          pattern: ^[Hh][Tt][Tt][Pp][Ss]://[^/?#@\s:][^/?#@\s]*(/[^?#\s]*)?$
          x-rule: an `https://` URL with a host and no user info, query or fragment
          description: Where to clone from. Unique together with `git_ref`.
          example: https://git.example.com/ops/playbooks.git
        git_ref: &repository-ref
          type: string
          minLength: 1
          maxLength: 255
          x-length-unit: bytes
          pattern: ^[^\x00-\x20\x7f~^:?*\[\\]+$
          not: {pattern: '\.\.|@\{|//|^[-/.]|[/.]$|\.lock$'}
          x-rule: >-
            a Git ref: no white space, none of `~ ^ : ? * [ \`, no `..`, `@{` or `//`, not starting with `-`, `/`
            or `.`, and not ending with `/`, `.` or `.lock`
          description: The branch or tag to sync. It cannot be a commit.
          example: stable
        sync_interval_seconds: &repository-interval {type: integer, minimum: 60, description: Seconds between syncs. An edit takes effect at the next one.}
        credential_secret_id: {type: string, nullable: true, enum: [null], x-go-type: string}
    AnsibleRepositoryCreate:
      type: object
      additionalProperties: false
      required: [name, git_url]
      properties:
        <<: *repository-fields
        git_ref: {<<: *repository-ref, default: main}
        sync_interval_seconds: {<<: *repository-interval, default: 600}
    AnsibleRepository:
      type: object
      description: A public Git repository from which ServiceRadar builds its playbook catalog.
      required: [id, name, git_ref, sync_interval_seconds, last_sync_status, inserted_at, updated_at]
      properties:
        <<: *repository-fields
        id: *id
        git_url:
          type: string
          nullable: true
          description: >-
            Printed anew, without `:443` and with the scheme in lower case (inferred). An older row may hold what a
            write would refuse, and gives null when that does not parse.
        credential_secret_id:
          type: string
          format: uuid
          nullable: true
          description: The secret that an older repository may refer to. It can no longer be set.
        last_sync_status: {$ref: "#/components/schemas/SyncStatus"}
        last_sync_at: &last-sync-at
          {type: string, format: date-time, nullable: true, description: When the last sync finished.}
        inserted_at: *inserted-at
        updated_at: *updated-at
    AnsibleRepositoryPage:
      type: object
      required: [items, next_cursor]
      properties:
        items: {type: array, items: {$ref: "#/components/schemas/AnsibleRepository"}}
        next_cursor: {type: string, nullable: true, description: Null on the last page.}
    AnsibleRepositorySync:
      type: object
      description: What ServiceRadar observed when it last synced a playbook repository.
      required: [repository_id, status, private_auth_supported, diagnostic_count]
      properties: &sync-fields
        repository_id: {type: string, format: uuid, description: The repository's UUID.}
        status: {$ref: "#/components/schemas/SyncStatus"}
        last_sync_at: *last-sync-at
        private_auth_supported: {type: boolean, description: Whether private repositories can be synced. Always false.}
        diagnostic_count: {type: integer, description: How many problems the last sync found.}
    AnsibleRepositorySyncRequest:
      type: object
      required: [repository_id, status, private_auth_supported, diagnostic_count, scheduling_status]
      properties:
        <<: *sync-fields
        scheduling_status:
          type: string
          enum: [scheduled, already_scheduled]
          description: A sync that is already scheduled may be a whole interval away (inferred).

    # Alert rules

    AlertRuleType: {type: string, enum: [stateful-alert-rule]}
    AlertRuleUpdateAttributes:
      type: object
      description: A PATCH may skip the checks on `threshold`, `window_seconds` and `bucket_seconds` (inferred).
      additionalProperties: false
      properties: &alert-fields
        name: {type: string, description: Name of the rule. Unique., example: link flaps}
        description: *description
        enabled: &engine-enabled {type: boolean, nullable: true, description: Whether the rule is in force.}
        priority: &engine-priority {type: integer, nullable: true, description: "Order of evaluation, the lowest first."}
        signal: &alert-signal {type: string, description: "What the rule watches: `event` or, on the newest servers, `metric`. No known server evaluates `log`.", example: event}
        match: &alert-match
          <<: *json-object
          nullable: true
          description: What counts as an occurrence. Its keys depend on `signal`, and the resource's page lists them.
        group_by: &alert-group-by
          {type: array, nullable: true, items: {type: string}, description: "The attributes by which occurrences are counted apart. A record that lacks one is dropped; `[]` makes one group."}
        threshold: &alert-threshold {type: integer, minimum: 1, description: How many occurrences in the window raise the alert.}
        window_seconds: &alert-window {type: integer, minimum: 1, description: Length of the window., example: 1200}
        bucket_seconds: &alert-bucket {type: integer, minimum: 1, description: The step in which the window moves. It must divide `window_seconds`., example: 30}
        cooldown_seconds: &alert-cooldown
          type: integer
          description: >-
            Seconds before the rule can fire again. Within them a route can also drop the all-clear, or the next page.
            The provider's default is `0` for a rule that its `recovery` can resolve, and `300` for any other.
        renotify_seconds: &alert-renotify {type: integer, description: "Seconds until an open alert is routed again, which sends no reminder; 0 is never."}
        event: &alert-event
          {<<: *json-object, nullable: true, description: "The event to record. The resource's page lists its keys."}
        alert: &alert-alert
          {<<: *json-object, nullable: true, description: "The alert to raise. The resource's page lists its keys."}
        managed: &alert-managed {type: boolean, description: Whether the server seeded the rule and reconciles it.}
        template_version: {type: integer, nullable: true, description: Version of the template that seeded the rule.}
        template_fingerprint: {type: string, nullable: true, description: Fingerprint of the template that seeded the rule.}
        plugin_package_id: {type: string, format: uuid, nullable: true, description: The plugin package that contributed the rule.}
    AlertRuleCreateAttributes:
      type: object
      description: Null clears a nullable attribute; it does not select the default (inferred).
      additionalProperties: false
      required: [name]
      properties:
        <<: *alert-fields
        enabled: {<<: *engine-enabled, default: true}
        priority: {<<: *engine-priority, default: 100}
        signal: {<<: *alert-signal, default: log}
        match: {<<: *alert-match, default: {}}
        group_by: {<<: *alert-group-by, default: [serviceradar.sync.integration_source_id]}
        threshold: {<<: *alert-threshold, default: 5}
        window_seconds: {<<: *alert-window, default: 600}
        bucket_seconds: {<<: *alert-bucket, default: 60}
        cooldown_seconds: {<<: *alert-cooldown, default: 300}
        renotify_seconds: {<<: *alert-renotify, default: 21600}
        event: {<<: *alert-event, default: {}}
        alert: {<<: *alert-alert, default: {}}
        managed: {<<: *alert-managed, default: false}
    AlertRule:
      type: object
      description: Raises an alert when matching logs or events pass a threshold within a window.
      required: [id, type, attributes]
      properties:
        id: *id
        type: {$ref: "#/components/schemas/AlertRuleType"}
        attributes:
          type: object
          required: [name, signal, threshold, window_seconds, bucket_seconds, cooldown_seconds, renotify_seconds]
          properties:
            <<: *alert-fields
            # Without their minimum, which a PATCH may skip.
            threshold: {type: integer}
            window_seconds: {type: integer}
            bucket_seconds: {type: integer}
            pack_id: &rule-pack {type: string, nullable: true, description: The pack that the rule belongs to. Older servers do not report it.}
            pack_version: &rule-pack-version {type: string, nullable: true, description: Version of that pack.}
        <<: &json-api-members {relationships: *json-object, links: *json-object, meta: *json-object}
    AlertRuleCreate:
      type: object
      required: [data]
      properties:
        data:
          type: object
          required: [type, attributes]
          properties:
            type: {$ref: "#/components/schemas/AlertRuleType"}
            attributes: {$ref: "#/components/schemas/AlertRuleCreateAttributes"}
    AlertRuleUpdate:
      type: object
      required: [data]
      properties:
        data:
          type: object
          required: [id, type, attributes]
          properties:
            id: *id
            type: {$ref: "#/components/schemas/AlertRuleType"}
            attributes: {$ref: "#/components/schemas/AlertRuleUpdateAttributes"}
    AlertRuleDocument:
      type: object
      required: [data]
      properties:
        data: {$ref: "#/components/schemas/AlertRule"}
        <<: &json-api-top-level {links: *json-object, meta: *json-object, jsonapi: *json-object}
    AlertRuleList:
      type: object
      required: [data]
      properties:
        data: {type: array, items: {$ref: "#/components/schemas/AlertRule"}}
        <<: *json-api-top-level

    # Event rules

    EventRuleType: {type: string, enum: [event-rule]}
    EventRuleUpdateAttributes:
      type: object
      additionalProperties: false
      properties: &event-fields
        name: {type: string, description: Name of the rule. Unique., example: promote link down}
        enabled: *engine-enabled
        priority: *engine-priority
        source_type: &event-source-type {type: string, enum: [log, metric], description: What the rule reads. Only `log` is evaluated.}
        source: &event-source {<<: *json-object, nullable: true, description: Not read for logs. The server keeps an interface here in metric rules of its own.}
        match: &event-match
          <<: *json-object
          nullable: true
          description: Which logs to turn into events. The resource's page lists its keys.
        event: &event-event
          <<: *json-object
          nullable: true
          description: The event to record. The resource's page lists its keys.
    EventRuleCreateAttributes:
      type: object
      description: Null clears a nullable attribute; it does not select the default (inferred).
      additionalProperties: false
      required: [name]
      properties:
        <<: *event-fields
        enabled: {<<: *engine-enabled, default: true}
        priority: {<<: *engine-priority, default: 100}
        source_type: {<<: *event-source-type, default: log}
        source: {<<: *event-source, default: {}}
        match: {<<: *event-match, default: {}}
        event: {<<: *event-event, default: {}}
    EventRule:
      type: object
      description: Turns matching logs or metrics into events.
      required: [id, type, attributes]
      properties:
        id: *id
        type: {$ref: "#/components/schemas/EventRuleType"}
        attributes:
          type: object
          required: [name, source_type]
          properties:
            <<: *event-fields
            managed: {type: boolean, nullable: true, description: Whether the server seeded the rule and reconciles it. Older servers do not report it.}
            pack_id: *rule-pack
            pack_version: *rule-pack-version
        <<: *json-api-members
    EventRuleCreate:
      type: object
      required: [data]
      properties:
        data:
          type: object
          required: [type, attributes]
          properties:
            type: {$ref: "#/components/schemas/EventRuleType"}
            attributes: {$ref: "#/components/schemas/EventRuleCreateAttributes"}
    EventRuleUpdate:
      type: object
      required: [data]
      properties:
        data:
          type: object
          required: [id, type, attributes]
          properties:
            id: *id
            type: {$ref: "#/components/schemas/EventRuleType"}
            attributes: {$ref: "#/components/schemas/EventRuleUpdateAttributes"}
    EventRuleDocument:
      type: object
      required: [data]
      properties:
        data: {$ref: "#/components/schemas/EventRule"}
        <<: *json-api-top-level
    EventRuleList:
      type: object
      required: [data]
      properties:
        data: {type: array, items: {$ref: "#/components/schemas/EventRule"}}
        <<: *json-api-top-level

    # Notifications

    NotificationRouteType: {type: string, enum: [notification_route]}
    NotificationRouteUpdateAttributes:
      type: object
      additionalProperties: false
      properties: &route-fields
        name: {type: string, description: Name of the route. Unique., example: Shop team}
        description: *description
        priority: &route-priority {type: integer, minimum: -2147483648, maximum: 2147483647, description: "Order in which routes are tried, the lowest first. Of equals the older goes first (inferred)."}
        match_expression: &route-match
          <<: *json-object
          description: "Which alerts the route takes: `all`, `any` or `not` around tests such as `{field = \"alert.title\", contains = \"Shop\"}`. Letter case counts, and `{}` takes every alert."
          example: {alert.metadata.team: shop}
        escalation_policy_id: {type: string, format: uuid, description: The policy that says who is told and when.}
        schedule_id: {type: string, format: uuid, nullable: true, description: "A schedule, outside which nothing is sent."}
        dedupe_key_template:
          type: string
          nullable: true
          description: >-
            What makes two alerts one for throttling and grouping. `""` keeps the server's key, which all alerts of one rule and group share.
            The provider's default is `{{ alert.id }}`, which pages for each incident, or `""` if `throttle_seconds` or `group_interval_seconds`
            is above 0. Changing the key sends the overdue steps of open alerts again.
        throttle_seconds:
          &seconds {type: integer, minimum: 0, maximum: 2147483647, nullable: true, description: "Seconds within which a second message of one incident is dropped, its all-clear too."}
        group_wait_seconds: &route-wait {<<: *seconds, nullable: false, description: "Seconds for which the first step is held back. An alert that resolves meanwhile pages nobody. Only the key `{{ alert.id }}` holds every incident back."}
        group_interval_seconds: {<<: *seconds, description: Least seconds between the messages of an incident.}
        continue: &route-continue {type: boolean, description: Whether later routes are tried after this one has taken an alert.}
    NotificationRouteCreateAttributes:
      type: object
      additionalProperties: false
      required: [name, escalation_policy_id]
      properties:
        <<: *route-fields
        enabled: &route-enabled {type: boolean, default: true, description: "Whether the route is tried. Only the UI turns it off, and an apply turns it on again."}
        priority: {<<: *route-priority, default: 100}
        match_expression: {<<: *route-match, default: {}}
        group_wait_seconds: {<<: *route-wait, default: 0}
        continue: {<<: *route-continue, default: false}
    NotificationRouteAttributes:
      type: object
      required: [name, enabled, priority, match_expression, escalation_policy_id, group_wait_seconds, continue]
      properties: {<<: *route-fields, enabled: *route-enabled}
    NotificationRoute:
      type: object
      description: Sends the alerts that it matches to channels, by the steps of an escalation policy.
      required: [id, type, attributes]
      properties: {id: *id, type: {$ref: "#/components/schemas/NotificationRouteType"}, attributes: {$ref: "#/components/schemas/NotificationRouteAttributes"}, <<: *json-api-members}
    NotificationRouteCreate:
      type: object
      required: [data]
      properties:
        data:
          type: object
          required: [type, attributes]
          properties: {type: {$ref: "#/components/schemas/NotificationRouteType"}, attributes: {$ref: "#/components/schemas/NotificationRouteCreateAttributes"}}
    NotificationRouteUpdate:
      type: object
      required: [data]
      properties:
        data:
          type: object
          required: [id, type, attributes]
          properties: {id: *id, type: {$ref: "#/components/schemas/NotificationRouteType"}, attributes: {$ref: "#/components/schemas/NotificationRouteUpdateAttributes"}}
    NotificationRouteEnable:
      type: object
      required: [data]
      properties:
        data:
          type: object
          required: [id, type, attributes]
          properties: {id: *id, type: {$ref: "#/components/schemas/NotificationRouteType"}, attributes: {type: object, additionalProperties: false, properties: {}}}
    NotificationRouteDocument:
      {type: object, required: [data], properties: {data: {$ref: "#/components/schemas/NotificationRoute"}, <<: *json-api-top-level}}
    NotificationRouteList:
      {type: object, required: [data], properties: {data: {type: array, items: {$ref: "#/components/schemas/NotificationRoute"}}, <<: *json-api-top-level}}
    EscalationPolicyType: {type: string, enum: [notification_escalation_policy]}
    EscalationPolicyAttributes:
      type: object
      description: Says who is told of an alert, and when.
      required: [name]
      properties: &policy-fields
        name: {type: string, description: "Name of the policy. Unique, and letter case counts."}
        description: {type: string, nullable: true, description: Free text.}
        enabled: {type: boolean, default: true, description: Stored and never consulted (inferred).}
        repeat_count: {<<: *seconds, nullable: false, default: 0, description: How often the steps are repeated while nobody acknowledges.}
        repeat_interval_seconds: {<<: *seconds, minimum: 1, description: "Seconds from the last step to a repeat. With repeats it is required, and at least every enabled alert rule's `renotify_seconds`."}
        resolve_notifies: {type: boolean, default: true, description: Whether an all-clear is sent.}
    EscalationPolicy:
      type: object
      description: Says who is told of an alert, and when.
      required: [id, type, attributes]
      properties: {id: *id, type: {$ref: "#/components/schemas/EscalationPolicyType"}, attributes: {$ref: "#/components/schemas/EscalationPolicyAttributes"}, <<: *json-api-members}
    EscalationPolicyCreate:
      type: object
      required: [data]
      properties:
        data:
          type: object
          required: [type, attributes]
          properties: {type: {$ref: "#/components/schemas/EscalationPolicyType"}, attributes: {type: object, additionalProperties: false, required: [name], properties: *policy-fields}}
    EscalationPolicyDocument:
      {type: object, required: [data], properties: {data: {$ref: "#/components/schemas/EscalationPolicy"}, <<: *json-api-top-level}}
    EscalationPolicyList:
      {type: object, required: [data], properties: {data: {type: array, items: {$ref: "#/components/schemas/EscalationPolicy"}}, <<: *json-api-top-level}}
    EscalationStepType: {type: string, enum: [notification_escalation_step]}
    EscalationStepAttributes:
      type: object
      required: [policy_id, step_number]
      properties: &step-fields
        policy_id: {type: string, format: uuid}
        step_number: {type: integer, minimum: 1, description: Unique within the policy. Gaps are allowed.}
        delay_seconds: {<<: *seconds, nullable: false, default: 0, description: Seconds after the alert fired.}
        condition: {$ref: "#/components/schemas/StepCondition"}
    StepCondition: {type: string, enum: [if_unacknowledged, always], default: if_unacknowledged}
    EscalationStep:
      type: object
      description: One step of a policy.
      required: [id, type, attributes]
      properties: {id: *id, type: {$ref: "#/components/schemas/EscalationStepType"}, attributes: {$ref: "#/components/schemas/EscalationStepAttributes"}, <<: *json-api-members}
    EscalationStepCreate:
      type: object
      required: [data]
      properties:
        data:
          type: object
          required: [type, attributes]
          properties: {type: {$ref: "#/components/schemas/EscalationStepType"}, attributes: {type: object, additionalProperties: false, required: [policy_id, step_number], properties: *step-fields}}
    EscalationStepDocument:
      {type: object, required: [data], properties: {data: {$ref: "#/components/schemas/EscalationStep"}, <<: *json-api-top-level}}
    EscalationStepList:
      {type: object, required: [data], properties: {data: {type: array, items: {$ref: "#/components/schemas/EscalationStep"}}, <<: *json-api-top-level}}
    StepChannelType: {type: string, enum: [notification_escalation_step_channel]}
    StepChannelAttributes:
      type: object
      additionalProperties: false
      required: [step_id, channel_id]
      properties: {step_id: {type: string, format: uuid}, channel_id: {type: string, format: uuid}}
    StepChannel:
      type: object
      description: A link from a step to a channel.
      required: [id, type, attributes]
      properties: {id: *id, type: {$ref: "#/components/schemas/StepChannelType"}, attributes: {$ref: "#/components/schemas/StepChannelAttributes"}, <<: *json-api-members}
    StepChannelCreate:
      type: object
      required: [data]
      properties:
        data:
          type: object
          required: [type, attributes]
          properties: {type: {$ref: "#/components/schemas/StepChannelType"}, attributes: {$ref: "#/components/schemas/StepChannelAttributes"}}
    StepChannelDocument:
      {type: object, required: [data], properties: {data: {$ref: "#/components/schemas/StepChannel"}, <<: *json-api-top-level}}
    NotificationChannelType: {type: string, enum: [notification_channel]}
    NotificationChannelAttributes:
      type: object
      description: Where messages go, such as a chat room or a pager. Only the UI makes one.
      required: [name, enabled, health]
      properties:
        name: {type: string, description: "Name of the channel. Unique, and letter case counts."}
        description: {type: string, nullable: true, description: Free text.}
        enabled: {type: boolean, description: "Whether it is sent to. A disabled channel's fallback is not used."}
        health: {type: string, enum: [unknown, healthy, degraded, failing], description: What came of its last message.}
        provider_id: {type: string, format: uuid, description: The provider that sends for it.}
        execution_route: {type: string, enum: [control_plane, edge_agent], description: Who sends.}
        agent_uid: {type: string, nullable: true, description: "The agent that sends, for `edge_agent`."}
        partition_id: {type: string, nullable: true, description: That agent's partition.}
        fail_closed: {type: boolean, description: Whether a message that fails is kept from the fallback.}
        fallback_channel_id: {type: string, format: uuid, nullable: true, description: Where a message that fails goes next.}
        rate_limit_per_minute: {type: integer, nullable: true, description: The most messages in a minute.}
        max_attempts: {type: integer, description: How often a message is tried.}
        last_success_at: {type: string, format: date-time, nullable: true, description: When a message was last accepted.}
        last_failure_at: {type: string, format: date-time, nullable: true, description: When one last failed.}
        last_error: {type: string, nullable: true, description: The class of that failure.}
        # These can hold a webhook's secret URL, so generator_config.yml omits them.
        config: *json-object
        metadata: *json-object
    NotificationChannel:
      type: object
      description: A channel.
      required: [id, type, attributes]
      properties: {id: *id, type: {$ref: "#/components/schemas/NotificationChannelType"}, attributes: {$ref: "#/components/schemas/NotificationChannelAttributes"}, <<: *json-api-members}
    NotificationChannelList:
      {type: object, required: [data], properties: {data: {type: array, items: {$ref: "#/components/schemas/NotificationChannel"}}, <<: *json-api-top-level}}

    # Alerts. Of their attributes, these are the time of firing and those that a route can match.

    AlertType: {type: string, enum: [alert]}
    AlertAttributes:
      type: object
      description: An alert that has not been resolved.
      required: [title, severity, status]
      properties:
        title: {type: string, description: The subject of its messages.}
        description: {type: string, nullable: true, description: The body of its messages.}
        severity: {type: string, enum: [info, warning, critical, emergency], description: How grave it is.}
        status: {type: string, enum: [pending, acknowledged, escalated, resolved, suppressed], description: A grave alert that is still pending after 30 minutes is escalated.}
        triggered_at: {type: string, format: date-time, nullable: true, description: When it fired.}
        resolved_at: {type: string, format: date-time, nullable: true, description: When it was resolved.}
        resolved_by: {type: string, nullable: true, description: "Who resolved it; `system` for its rule."}
        metadata: {<<: *json-object, nullable: true, description: "Its labels, and the `incident_` keys that name its rule and group."}
        escalation_level: {type: integer, nullable: true, description: "0, and 1 once it is escalated."}
        source_type: {type: string, nullable: true, description: "What raised it; `event` for a rule."}
        source_id: {type: string, nullable: true, description: The ID of what raised it.}
        event_id: {type: string, nullable: true, description: The event that its rule wrote.}
        device_uid: {type: string, nullable: true, description: "Its device, if the inventory has that."}
        agent_uid: {type: string, nullable: true, description: Its agent. No rule sets this.}
        service_check_id: {type: string, nullable: true, description: Its service check. No rule sets this.}
        metric_name: {type: string, nullable: true, description: Its metric. No rule sets this.}
        metric_value: {type: number, nullable: true, description: That metric's value.}
        threshold_value: {type: number, nullable: true, description: That metric's limit.}
        comparison: {type: string, nullable: true, description: How the value is compared with the limit.}
        tags: {type: array, nullable: true, items: {type: string}, description: Its tags. No rule sets any.}
    Alert:
      type: object
      description: An alert that has not been resolved.
      required: [id, type, attributes]
      properties: {id: *id, type: {$ref: "#/components/schemas/AlertType"}, attributes: {$ref: "#/components/schemas/AlertAttributes"}, <<: *json-api-members}
    AlertDocument: {type: object, required: [data], properties: {data: {$ref: "#/components/schemas/Alert"}, <<: *json-api-top-level}}
    AlertAcknowledgement:
      type: object
      required: [acknowledged_by]
      properties:
        acknowledged_by: {type: string, description: Who has seen it.}
        note: {type: string, description: What they have to say.}
    AlertResolution:
      type: object
      properties:
        resolved_by: {type: string, description: Who resolves it.}
        resolution_note: {type: string, description: Why.}
    AlertAcknowledge:
      type: object
      required: [data]
      properties:
        data:
          type: object
          required: [type, id, attributes]
          properties: {type: {type: string, enum: [alert]}, id: {type: string, format: uuid}, attributes: {$ref: "#/components/schemas/AlertAcknowledgement"}}
    AlertResolve:
      type: object
      required: [data]
      properties:
        data:
          type: object
          required: [type, id, attributes]
          properties: {type: {type: string, enum: [alert]}, id: {type: string, format: uuid}, attributes: {$ref: "#/components/schemas/AlertResolution"}}
    AlertList:
      {type: object, required: [data], properties: {data: {type: array, items: {$ref: "#/components/schemas/Alert"}}, <<: *json-api-top-level}}

    # The keys inside the free-form arguments of alert rules and event rules

    EventRecovery:
      type: object
      title: "`recovery`"
      properties: &event-selectors
        subject_prefix: &selector-text {type: string, x-otherwise: &never It never matches., description: "The start of the event's `log_name`, in the same case."}
        service_name: &selector-texts
          {oneOf: [{type: string}, {type: array, items: {type: string}}], x-otherwise: *never, description: The event's `log_provider`.}
        severity_text:
          <<: *selector-texts
          enum: [Unknown, Informational, Low, Medium, High, Critical, Fatal]
          x-otherwise: It matches no event that the server builds.
          description: The name of the event's severity.
        severity_number_min: {type: number, minimum: 0, maximum: 6, description: The lowest `severity_id`.}
        severity_number_max: {type: number, minimum: 0, maximum: 6, description: The highest `severity_id`.}
        body_contains: {<<: *selector-text, description: "Part of the message, in any case."}
        attribute_equals: &selector-object {type: object, x-otherwise: *never, description: "Values of attributes, by name or dotted path."}
        resource_attribute_equals: {<<: *selector-object, description: "Values of the promoted log's resource attributes, or else of the event's metadata."}
    EventMatch:
      type: object
      title: "`match` when `signal` is `event`"
      x-keys-of: alert_rule.match
      properties:
        <<: *event-selectors
        always: &selector-always {type: boolean, description: "`true` matches everything, whatever else is there."}
        recovery: {$ref: "#/components/schemas/EventRecovery"}
      x-descriptions:
        recovery: A match for the event that resolves its group's open alert. Older servers ignore it.
    LogMatch:
      type: object
      title: "`match` when `signal` is `log`"
      x-keys-of: alert_rule.match
      properties: &log-selectors
        always: *selector-always
        subject_prefix: {<<: *selector-text, description: "The start of the attribute `serviceradar.ingest.subject`, in the same case."}
        service_name: {<<: *selector-texts, description: The log's service.}
        severity_text: {<<: *selector-texts, description: The log's severity as text.}
        severity_number_min: {type: number, minimum: 1, maximum: 24, description: The lowest OpenTelemetry severity number.}
        severity_number_max: {type: number, minimum: 1, maximum: 24, description: The highest OpenTelemetry severity number.}
        body_contains: {<<: *selector-text, description: "Part of the body, in any case."}
        attribute_equals: *selector-object
        resource_attribute_equals: {<<: *selector-object, description: Values of resource attributes.}
    MetricCondition:
      type: object
      title: "`condition`"
      properties:
        comparison:
          type: string
          enum: [gt, gte, lt, lte, eq, neq]
          x-also: [ge, le, ">", ">=", "<", "<=", "==", "!="]
          x-otherwise: "The condition never holds, so the rule never fires."
          description: How the sample is compared with the limit. The default is `gt`.
        threshold: &condition-number {type: number, x-numeric-text: true, description: A fixed limit.}
        value: {<<: *condition-number, description: The same as `threshold`.}
        baseline_value: {<<: *condition-number, description: "For a relative limit: baseline × multiplier + offset."}
        baseline: {<<: *condition-number, description: The same as `baseline_value`.}
        baseline_path: {type: string, description: "Where the sample holds the baseline, as a key of `attribute_equals`."}
        baseline_multiplier: {<<: *condition-number, description: The default is 1.}
        baseline_offset: {<<: *condition-number, description: The default is 0.}
    MetricAttributes:
      type: object
      title: "`attribute_equals` of a metric"
      x-otherwise: *never
      properties:
        metric_name: &sample-field {description: That field of the sample.}
        metric_type: *sample-field
        unit: *sample-field
        device_id: *sample-field
        agent_id: *sample-field
        gateway_id: *sample-field
        partition: *sample-field
        series_key: *sample-field
        value: *sample-field
        tags.*: {description: A tag.}
        metadata.*: {description: An entry of the metadata.}
    MetricResourceAttributes:
      type: object
      title: "`resource_attribute_equals` of a metric"
      x-otherwise: *never
      properties:
        serviceradar.metric: {description: The metric's name.}
        serviceradar.metric_name: *sample-field
        serviceradar.metric_type: *sample-field
        serviceradar.device_id: *sample-field
        serviceradar.agent_id: *sample-field
        serviceradar.gateway_id: *sample-field
        serviceradar.partition: *sample-field
    MetricMatch:
      type: object
      title: "`match` when `signal` is `metric`"
      x-keys-of: alert_rule.match
      properties:
        always: {type: boolean, description: "`true` matches every sample. `condition` still applies."}
        metric_name: &sample-selector {<<: *selector-texts, description: That field of the sample.}
        metric_type: *sample-selector
        unit: *sample-selector
        device_id: *sample-selector
        agent_id: *sample-selector
        gateway_id: *sample-selector
        partition: *sample-selector
        series_key: *sample-selector
        tag_equals: {<<: *selector-object, description: Values of the sample's tags.}
        metadata_equals: {<<: *selector-object, description: Values of the sample's metadata.}
        attribute_equals: {$ref: "#/components/schemas/MetricAttributes"}
        resource_attribute_equals: {$ref: "#/components/schemas/MetricResourceAttributes"}
        condition: {$ref: "#/components/schemas/MetricCondition"}
        metric_condition: {$ref: "#/components/schemas/MetricCondition"}
        threshold_condition: {$ref: "#/components/schemas/MetricCondition"}
      x-descriptions:
        attribute_equals: Values in a fixed view of the sample.
        resource_attribute_equals: Values of the sample's origin.
        condition: What the value must meet. Without it every matching sample counts.
        metric_condition: The same as `condition`.
        threshold_condition: The same as `condition`.
    FiredEvent:
      type: object
      title: "`event`"
      x-keys-of: alert_rule.event
      properties:
        log_name: {type: string, description: Of the event that is written when the rule fires. The default is `alert.rule.threshold`.}
        message: {type: string, description: "Its message. Newer servers fill in `{key}`, with single braces, as they find a key of `group_by`."}
    PromotedAlert:
      type: object
      title: "`alert` inside `event`"
      properties: &alert-keys
        title: {type: string, description: The alert's title. It takes no placeholders.}
        description: {type: string, description: The default is the event's message.}
        severity:
          type: string
          enum: [info, warning, critical, emergency]
          x-also: [medium, high]
          x-otherwise: The alert gets the severity "warning".
          description: The alert's severity.
        metadata: {type: object, description: Added to the alert.}
        enabled: {type: boolean, description: "`false` raises no alert."}
    FiredAlert:
      type: object
      title: "`alert`"
      x-keys-of: alert_rule.alert
      properties:
        <<: *alert-keys
        severity_id: {type: integer, minimum: 1, maximum: 6, description: "Used when `severity` is absent: 1 and 2 are `info`, 3 `warning`, 4 and 5 `critical`, 6 `emergency`."}
        severity_from: {type: string, enum: [source, source_event], description: Takes the severity from the matching record. The alert follows only when `severity` is absent. Older servers ignore it.}
        enabled: {type: boolean, description: "Leave it out: with `false` the engine counts each firing as a failure."}
    PromotionMatch:
      type: object
      title: "`match`"
      x-keys-of: event_rule.match
      properties:
        <<: *log-selectors
        event_type: {<<: *selector-texts, description: The attribute `event_type` or `event.type`.}
    PromotedEvent:
      type: object
      title: "`event`"
      x-keys-of: event_rule.event
      properties:
        message: {type: string, description: The default is the log's body. It takes no placeholders.}
        log_name: {type: string, description: "What an alert rule's `subject_prefix` matches. The default is the log's subject, or else its service."}
        severity:
          type: string
          enum: [fatal, critical, high, error, warning, warn, debug, trace, info]
          x-otherwise: The event gets severity 0, Unknown.
          description: In that order, `severity_id` 6, 5, 4, 4, 3, 3, 2, 2 and 1. The default follows the log.
        severity_id: {type: number, minimum: 0, maximum: 6, description: Wins over `severity`.}
        class_uid: &ocsf-number {type: integer, x-numeric-text: true, description: That OCSF field.}
        category_uid: *ocsf-number
        activity_id: *ocsf-number
        type_uid: *ocsf-number
        status_id: *ocsf-number
        status: &ocsf-text {type: string, description: That OCSF field.}
        status_code: *ocsf-text
        status_detail: *ocsf-text
        log_provider: *ocsf-text
        log_level: *ocsf-text
        log_version: *ocsf-text
        actor: &ocsf-object {type: object, description: That OCSF field.}
        device: *ocsf-object
        src_endpoint: *ocsf-object
        dst_endpoint: *ocsf-object
        observables: {type: array, items: {}, description: That OCSF field.}
        alert:
          oneOf: [{type: boolean}, {$ref: "#/components/schemas/PromotedAlert"}]
          description: Whether each event raises an alert, and which. Left out, one is raised when the severity is 4 or more.

    # Role profiles

    RoleProfileUpdate:
      type: object
      description: Null is ignored. An empty `description` clears it (inferred).
      properties: &profile-fields
        name: {type: string, description: Name of the profile. Unique., example: on call}
        description: {type: string, description: A note for people.}
        permissions:
          type: array
          items: {type: string}
          description: The keys of the permissions that the profile grants.
          example: [plugins.view, ansible.catalog.view]
    RoleProfileCreate:
      type: object
      required: [name, permissions]
      properties:
        <<: *profile-fields
        description: *description
    RoleProfile:
      type: object
      description: A named set of permissions that users and groups can be given in place of their base role's.
      required: [id, name, permissions, system]
      properties:
        <<: *profile-fields
        id: *id
        description: *description
        system: {type: boolean, description: Whether the profile is built in.}
        system_name:
          type: string
          nullable: true
          enum: [admin, operator, helpdesk, viewer, null]
          description: The base role of a built-in profile.
    PermissionSection:
      type: object
      required: [section, label, permissions]
      properties:
        section: {type: string}
        label: {type: string}
        permissions: {type: array, items: {$ref: "#/components/schemas/Permission"}}
    Permission:
      type: object
      description: A permission that a role profile can hold.
      required: [key, label]
      properties:
        key: {type: string, description: What a role profile lists.}
        label: {type: string, description: The name shown in the UI.}
        description: {type: string, nullable: true, description: What it allows.}
        default_roles: {type: array, items: {type: string}, description: The base roles that have it.}

    # Plugins

    PluginAssignmentUpdate:
      type: object
      description: Null is the same as absent. `agent_uid` and `plugin_package_id` are ignored.
      properties: &assignment-fields
        enabled: &assignment-enabled {type: boolean, description: Whether the agent runs the plugin.}
        interval_seconds: &assignment-interval {type: integer, description: Seconds between runs.}
        timeout_seconds: &assignment-timeout {type: integer, description: Seconds that one run may take.}
        # A property marked `secretRef` in the package's schema comes back as `secretref:<name>:<random>`.
        # Plaintext makes a new reference; leaving the key out, or sending the same reference, keeps the secret.
        params: &assignment-params
          <<: *json-object
          description: >-
            The plugin's settings. The server adds the defaults of the package's `config_schema` and coerces values
            to its types.
        permissions_override: &assignment-permissions
          {<<: *json-object, description: Overrides the permissions approved for the package.}
        resources_override: &assignment-resources
          {<<: *json-object, description: Overrides the resource limits approved for the package.}
    PluginAssignmentCreate:
      type: object
      required: [agent_uid, plugin_package_id]
      properties:
        <<: *assignment-fields
        agent_uid: &assignment-agent
          {type: string, description: The agent that runs the plugin. It must be connected at creation., example: edge-1}
        plugin_package_id: &assignment-package
          type: string
          format: uuid
          description: The approved package to run. The newest servers move first-party plugins to the latest version.
        enabled: {<<: *assignment-enabled, default: true}
        interval_seconds: {<<: *assignment-interval, default: 60}
        timeout_seconds: {<<: *assignment-timeout, default: 10}
        params: {<<: *assignment-params, default: {}}
        permissions_override: {<<: *assignment-permissions, default: {}}
        resources_override: {<<: *assignment-resources, default: {}}
    PluginAssignment:
      type: object
      description: Has an agent run a plugin package on a schedule.
      required: [id, agent_uid, plugin_package_id, plugin_id, enabled, interval_seconds, timeout_seconds, params,
        inserted_at, updated_at]
      properties:
        <<: *assignment-fields
        id: *id
        agent_uid: *assignment-agent
        plugin_package_id: *assignment-package
        plugin_id: &plugin-id {type: string, description: "The plugin's ID, which all of its versions share."}
        inserted_at: *inserted-at
        updated_at: *updated-at
    PluginPackage:
      type: object
      description: One version of a plugin.
      required: [id, plugin_id, name, version, status]
      properties:
        id: *id
        plugin_id: *plugin-id
        name: {type: string, description: The plugin's name.}
        version: {type: string, description: The package's version.}
        description: {type: string, nullable: true, description: What the plugin does.}
        entrypoint: {type: string, description: The function that the agent calls.}
        outputs: {type: string, description: The format of the plugin's results.}
        runtime: {type: string, nullable: true, description: The runtime that the plugin needs.}
        status: {type: string, enum: [staged, approved, denied, revoked], description: Where its review stands.}
        source_type: {type: string, enum: [upload, github, first_party], description: Where it came from.}
        source_repo_url: {type: string, nullable: true, description: The repository it came from.}
        source_commit: {type: string, nullable: true, description: The commit it came from.}
        wasm_object_key: {type: string, nullable: true, description: Where its code is stored.}
        content_hash: {type: string, nullable: true, description: The hash of its code.}
        gpg_key_id: {type: string, nullable: true, description: The key that signed it.}
        gpg_verified_at: {type: string, format: date-time, nullable: true, description: When the signature was verified.}
        signature: {<<: *json-object, description: Its signature.}
        manifest: {<<: *json-object, description: Its manifest.}
        config_schema: {<<: *json-object, description: The JSON Schema of an assignment's parameters.}
        display_contract: {<<: *json-object, description: How the UI shows its results.}
        approved_capabilities: {type: array, items: {type: string}, description: The capabilities approved for it.}
        approved_permissions: {<<: *json-object, description: The permissions approved for it.}
        approved_resources: {<<: *json-object, description: The resource limits approved for it.}
        approved_by: {type: string, nullable: true, description: Who approved it.}
        approved_at: {type: string, format: date-time, nullable: true, description: When it was approved.}
        denied_reason: {type: string, nullable: true, description: Why it was denied.}
        inserted_at: *inserted-at
        updated_at: *updated-at

    # Agents and sign-in

    Agent:
      type: object
      description: An enrolled agent.
      required: [uid, status]
      properties:
        uid: {type: string, description: The agent's ID.}
        name: {type: string, nullable: true, description: Its name.}
        gateway_id: {type: string, nullable: true, description: The gateway that it connects through.}
        version: {type: string, nullable: true, description: Its version.}
        partition: {type: string, nullable: true, description: Its partition.}
        status:
          type: string
          enum: [connecting, connected, degraded, disconnected, unavailable]
          description: The state of its connection.
        last_seen: {type: string, format: date-time, nullable: true, description: When it was last heard from.}
    AgentList:
      type: object
      required: [data]
      properties:
        data: {type: array, items: {$ref: "#/components/schemas/Agent"}}
    AccessTokenRequest:
      type: object
      required: [grant_type]
      properties:
        grant_type: {type: string, enum: [client_credentials]}
        client_id: {type: string, nullable: true}
        client_secret: {type: string, nullable: true, format: password}
        scope:
          type: string
          nullable: true
          description: Separated by spaces or commas; all of the client's when absent. Those it lacks are dropped.
    AccessToken:
      type: object
      required: [access_token, token_type, expires_in, scope]
      properties:
        access_token: {type: string, format: password}
        token_type: {type: string, enum: [Bearer]}
        expires_in: {type: integer, description: Seconds; 3600.}
        scope: {type: string, description: "The granted scopes, separated by spaces."}

    # Inside a check, only the limits that the server itself enforces are stated, so that whatever it holds can be
    # imported. It returns a nested null as null. A number that it does not check may be a placeholder.
    CheckState:
      type: string
      enum: [draft, enabled, disabled]
      description: Only an enabled check runs.
    CheckStatus: &check-status {type: string, enum: [healthy, degraded, down, unknown]}
    DeclarativeCheckUpdate:
      type: object
      properties: &check-fields
        name: &check-name {type: string, minLength: 1, maxLength: 255, x-length-unit: bytes, description: What people call the check., example: Shop front page}
        description: {type: string, nullable: true, maxLength: 4096, x-length-unit: bytes, description: What the check is for.}
        state: &check-state {type: string, enum: [draft, enabled, disabled], description: Only an enabled check runs.}
        schedule: &check-schedule
          type: object
          description: When the check runs.
          properties:
            interval_seconds: {type: integer, minimum: 30, maximum: 86400, default: 300, description: Seconds between runs.}
            timeout_seconds: {type: integer, minimum: 1, maximum: 300, default: 30, description: Seconds that one run may take.}
            jitter_seconds: {type: integer, minimum: 0, maximum: 300, default: 15, description: The most seconds by which a run is delayed at random.}
        target_binding: &check-targets
          type: object
          description: What the check runs against. Each target gets a verdict of its own.
          required: [mode]
          properties:
            mode:
              type: string
              enum: [singleton, srql_devices, service_targets]
              description: One target; one for each device of `scope_query`; or one for each of `target_ids`.
            scope_query: {type: string, nullable: true, description: "An SRQL query over devices, which `srql_devices` needs."}
            target_ids:
              {type: array, nullable: true, items: {type: string}, description: "Labels for `service_targets`. All of them get the one `url`, `host` and `port`."}
            selector_query: {type: string, nullable: true, deprecated: true, x-deprecated-reason: The server never reads it. Use `scope_query`.}
            url: {type: string, nullable: true, description: The target's `url` placeholder.}
            host: {type: string, nullable: true, description: The target's `host` placeholder.}
            port: &number-or-placeholder
              nullable: true
              oneOf: [{type: integer}, {type: string}]
              description: The target's `port` placeholder, and the default port of probes.
            metadata: {<<: *json-object, nullable: true, description: "With `singleton`, each key is a placeholder of the target on the agent."}
        inputs: &check-inputs
          type: array
          description: Parameters that placeholders can name.
          items: {$ref: "#/components/schemas/CheckInput"}
        parameter_overrides: &check-overrides
          type: object
          description: Values for `inputs`, by key, in place of their defaults.
          additionalProperties: {oneOf: [{type: string}, {type: number}, {type: boolean}]}
        credential_slots: &check-slots
          type: array
          description: Names for the credentials that probes use.
          items: {$ref: "#/components/schemas/CheckSlot"}
        credential_bindings: &check-bindings
          type: array
          description: The secret or rule behind each slot. No route removes a binding, so dropping one replaces the check.
          items: {$ref: "#/components/schemas/CheckBinding"}
        nodes: &check-nodes
          type: array
          minItems: 1
          maxItems: 64
          description: The graph's probes, tests and outputs. Give this or one shorthand.
          items: {$ref: "#/components/schemas/CheckNode"}
        edges: &check-edges
          type: array
          maxItems: 128
          description: How results flow between `nodes`.
          items: {$ref: "#/components/schemas/CheckEdge"}
        alert_policy: &check-alerts
          type: object
          description: The alert rules that the check keeps, one for each status that opens an alert.
          properties:
            emit_ocsf_transition: {type: boolean, default: true, description: "Whether a change of verdict writes an event. Without events, no alert rule can see the check."}
            open_on_statuses: {type: array, items: *check-status, default: [down], description: "The statuses that open an alert. By default `down`, and also `degraded` if you set a warning limit, or a table's rule gives it."}
            priority: {type: integer, nullable: true, default: 3, description: The rule's priority.}
            threshold: {type: integer, nullable: true, default: 1, description: "How many changes of verdict, not failed runs, open an alert."}
            window_seconds: {type: integer, nullable: true, default: 300, description: The time within which they are counted.}
            cooldown_seconds: {type: integer, nullable: true, default: 300, description: "Seconds before another alert can open. Within them the server also withholds the all-clear, and the page for a second outage."}
            renotify_seconds: {type: integer, nullable: true, default: 21600, description: "Seconds until an open alert is routed again, which sends no reminder; 0 is never."}
        ui_layout:
          type: object
          nullable: true
          description: Where the UI's editor draws the nodes.
          properties:
            nodes:
              type: object
              nullable: true
              description: Positions, by node ID.
              additionalProperties:
                type: object
                required: [x, y]
                properties:
                  x: {type: number, description: From the left.}
                  y: {type: number, description: From the top.}
                  width: {type: number, nullable: true, description: The box's width.}
                  height: {type: number, nullable: true, description: The box's height.}
            viewport: {<<: *json-object, nullable: true, description: The editor's pan and zoom.}
        pack_id: {type: string, nullable: true, maxLength: 255, description: The solution pack that the check came from.}
        pack_version: {type: string, nullable: true, maxLength: 64, description: That pack's version.}
        managed: &check-managed {type: boolean, description: "Whether a pack owns the check, and puts it back as it was."}
    DeclarativeCheckCreate:
      type: object
      required: [slug, name, nodes]
      properties:
        <<: *check-fields
        slug: &check-slug
          type: string
          pattern: ^[a-z0-9][a-z0-9._-]{0,126}$
          x-rule: "up to 127 lower-case letters, digits, `.`, `_` and `-`, starting with a letter or a digit"
          description: The check's key, in its URL and in its events.
          example: shop
        state: {<<: *check-state, default: draft}
        schedule: {<<: *check-schedule, default: {}}
        target_binding: {<<: *check-targets, default: {mode: singleton}}
        inputs: {<<: *check-inputs, default: []}
        parameter_overrides: {<<: *check-overrides, default: {}}
        credential_slots: {<<: *check-slots, default: []}
        credential_bindings: {<<: *check-bindings, default: []}
        edges: {<<: *check-edges, default: []}
        alert_policy: {<<: *check-alerts, default: {}}
        managed: {<<: *check-managed, default: false}
    DeclarativeCheck:
      type: object
      description: Probes something on a schedule, or queries ServiceRadar, and turns the result into a verdict.
      required: [id, slug, name, state, schedule, target_binding, inputs, parameter_overrides, credential_slots, credential_bindings,
        nodes, edges, alert_policy, managed, template_fingerprint, inserted_at, updated_at]
      properties:
        <<: *check-fields
        id: *id
        slug: *check-slug
        schema_version: {type: integer, description: Always 1. An update that sends it is refused (inferred).}
        template_fingerprint: {type: string, description: "A SHA-256 of the check's schedule, targets, inputs, slots, graph and alert policy."}
        last_evaluated_at:
          {type: string, format: date-time, nullable: true, description: When the server last evaluated the check. It stays null for one that an agent evaluates.}
        instance_rollup: {$ref: "#/components/schemas/CheckRollup"}
        inserted_at: *inserted-at
        updated_at: *updated-at
    DeclarativeCheckDocument:
      type: object
      required: [data]
      properties: {data: {$ref: "#/components/schemas/DeclarativeCheck"}}
    DeclarativeCheckList:
      type: object
      required: [data]
      properties: {data: {type: array, items: {$ref: "#/components/schemas/DeclarativeCheck"}}}
    CheckRollup:
      type: object
      description: How many of a check's instances have each status.
      required: [total, healthy, degraded, down, unknown]
      properties:
        total: {type: integer, description: One instance for each target that has had a verdict.}
        healthy: {type: integer, description: Those that are healthy.}
        degraded: {type: integer, description: Those that are degraded.}
        down: {type: integer, description: Those that are down.}
        unknown: {type: integer, description: Those whose status is unknown.}
        instances: {type: array, description: The last verdict on each of at most 100 targets. A list of checks leaves this out., items: {$ref: "#/components/schemas/CheckInstance"}}
    CheckInstance:
      type: object
      description: The last verdict on one target.
      required: [target_key, target_kind, status, verdict, evaluated_at, changed_at]
      properties:
        target_key: {type: string, description: "`singleton`, `device:UID` or `service:ID`."}
        target_kind: {type: string, description: "`singleton`, `device` or `service_target`."}
        device_uid: {type: string, nullable: true, description: "The device, if the target is one."}
        service_target_id: {type: string, nullable: true, description: "The service target, if it is one."}
        status: {<<: *check-status, description: The verdict's status.}
        verdict: {type: string, description: The verdict's label.}
        summary: {type: string, nullable: true, description: The verdict in words.}
        evaluated_at: {type: string, format: date-time, description: When the target was last evaluated.}
        changed_at: {type: string, format: date-time, description: When its verdict last changed.}
    CheckInput:
      type: object
      required: [key, type]
      properties:
        key: &identifier
          type: string
          pattern: ^[a-zA-Z0-9][a-zA-Z0-9._:-]{0,126}$
          x-rule: "up to 127 letters, digits, `.`, `_`, `:` and `-`, starting with a letter or a digit"
          description: The input's name.
          example: limit
        type: {type: string, enum: [number, integer, string, boolean], description: The type of its value.}
        default: {nullable: true, oneOf: [{type: string}, {type: number}, {type: boolean}], description: Its value without an override.}
        min: {type: number, nullable: true, description: The least value allowed.}
        max: {type: number, nullable: true, description: The greatest value allowed.}
        label: &check-label {type: string, nullable: true, description: What the UI shows.}
        description: &check-note {type: string, nullable: true, description: A note for people.}
    CheckSlot:
      type: object
      required: [slot]
      properties:
        slot: {<<: *identifier, description: "The name by which a probe's `credential_slot` and a binding refer to it.", example: api}
        kind:
          type: string
          nullable: true
          description: >-
            How the credential is sent: `basic_auth` as HTTP Basic, `http_query` as the query parameter `api_key`, and
            anything else as a bearer token.
        provider: &check-informational {type: string, nullable: true, description: A note for people.}
        role: *check-informational
        purpose: *check-informational
        required: {type: boolean, description: "Left out, it means true. A slot that a probe uses must be bound either way."}
        label: *check-label
        description: *check-note
    CheckBinding:
      type: object
      required: [slot]
      properties:
        slot: {type: string, description: A slot of `credential_slots`., example: api}
        credential_secret_id: {type: string, format: uuid, nullable: true, description: The secret to use. Give this or `credential_rule_id`.}
        credential_rule_id: {type: string, format: uuid, nullable: true, description: "A credential rule, whose secret is used while the rule is enabled."}
        id: {<<: *id, readOnly: true}
        binding_kind: {type: string, enum: [secret, rule], readOnly: true}
        inserted_at: {<<: *inserted-at, readOnly: true}
        updated_at: {<<: *updated-at, readOnly: true}
    CheckEdge:
      type: object
      required: [id, source, target]
      properties:
        id: {<<: *identifier, description: "The edge's ID. Left out, it is made from the IDs of its ends.", example: e1}
        source: {type: string, description: The node whose result it carries., example: probe}
        target: {type: string, description: The node that takes the result., example: out}
        source_handle: {type: string, nullable: true, description: "Which result: `signal`, `value` or `verdict`, by the source's kind."}
        target_handle: {type: string, nullable: true, description: "`in`, or for a decision table an input's key."}
    CheckNode:
      description: A node has exactly one kind.
      oneOf:
        - $ref: "#/components/schemas/CheckHttpRequestNode"
        - $ref: "#/components/schemas/CheckHttpJourneyNode"
        - $ref: "#/components/schemas/CheckTcpConnectNode"
        - $ref: "#/components/schemas/CheckTlsHandshakeNode"
        - $ref: "#/components/schemas/CheckDnsLookupNode"
        - $ref: "#/components/schemas/CheckSrqlQueryNode"
        - $ref: "#/components/schemas/CheckPlatformPostureNode"
        - $ref: "#/components/schemas/CheckVantagePointNode"
        - $ref: "#/components/schemas/CheckDeviceMetadataNode"
        - $ref: "#/components/schemas/CheckExtractFieldNode"
        - $ref: "#/components/schemas/CheckThresholdAssertNode"
        - $ref: "#/components/schemas/CheckDecisionTableNode"
        - $ref: "#/components/schemas/CheckAlertOutputNode"
      discriminator:
        propertyName: kind
        mapping:
          http_request: "#/components/schemas/CheckHttpRequestNode"
          http_journey: "#/components/schemas/CheckHttpJourneyNode"
          tcp_connect: "#/components/schemas/CheckTcpConnectNode"
          tls_handshake: "#/components/schemas/CheckTlsHandshakeNode"
          dns_lookup: "#/components/schemas/CheckDnsLookupNode"
          srql_query: "#/components/schemas/CheckSrqlQueryNode"
          platform_posture: "#/components/schemas/CheckPlatformPostureNode"
          vantage_point: "#/components/schemas/CheckVantagePointNode"
          device_metadata: "#/components/schemas/CheckDeviceMetadataNode"
          extract_field: "#/components/schemas/CheckExtractFieldNode"
          threshold_assert: "#/components/schemas/CheckThresholdAssertNode"
          decision_table: "#/components/schemas/CheckDecisionTableNode"
          alert_output: "#/components/schemas/CheckAlertOutputNode"
    CheckHttpRequestNode:
      type: object
      required: [id, kind]
      properties:
        <<: &check-node
          id: {<<: *identifier, description: The name by which edges refer to the node., example: probe}
          label: *check-label
        kind: {type: string, enum: [http_request]}
        config: {$ref: "#/components/schemas/CheckHttpRequest"}
    CheckHttpJourneyNode:
      type: object
      required: [id, kind]
      properties: {<<: *check-node, kind: {type: string, enum: [http_journey]}, config: {$ref: "#/components/schemas/CheckHttpJourney"}}
    CheckTcpConnectNode:
      type: object
      required: [id, kind]
      properties: {<<: *check-node, kind: {type: string, enum: [tcp_connect]}, config: {$ref: "#/components/schemas/CheckTcpConnect"}}
    CheckTlsHandshakeNode:
      type: object
      required: [id, kind]
      properties: {<<: *check-node, kind: {type: string, enum: [tls_handshake]}, config: {$ref: "#/components/schemas/CheckTlsHandshake"}}
    CheckDnsLookupNode:
      type: object
      required: [id, kind]
      properties: {<<: *check-node, kind: {type: string, enum: [dns_lookup]}, config: {$ref: "#/components/schemas/CheckDnsLookup"}}
    CheckSrqlQueryNode:
      type: object
      required: [id, kind]
      properties: {<<: *check-node, kind: {type: string, enum: [srql_query]}, config: {$ref: "#/components/schemas/CheckSrqlQuery"}}
    CheckPlatformPostureNode:
      type: object
      required: [id, kind]
      properties: {<<: *check-node, kind: {type: string, enum: [platform_posture]}, config: {$ref: "#/components/schemas/CheckPlatformPosture"}}
    CheckVantagePointNode:
      type: object
      required: [id, kind]
      properties: {<<: *check-node, kind: {type: string, enum: [vantage_point]}, config: {$ref: "#/components/schemas/CheckVantagePoint"}}
    CheckDeviceMetadataNode:
      type: object
      required: [id, kind]
      properties: {<<: *check-node, kind: {type: string, enum: [device_metadata]}, config: {$ref: "#/components/schemas/CheckDeviceMetadata"}}
    CheckExtractFieldNode:
      type: object
      required: [id, kind]
      properties: {<<: *check-node, kind: {type: string, enum: [extract_field]}, config: {$ref: "#/components/schemas/CheckExtractField"}}
    CheckThresholdAssertNode:
      type: object
      required: [id, kind]
      properties: {<<: *check-node, kind: {type: string, enum: [threshold_assert]}, config: {$ref: "#/components/schemas/CheckThresholdAssert"}}
    CheckDecisionTableNode:
      type: object
      required: [id, kind]
      properties: {<<: *check-node, kind: {type: string, enum: [decision_table]}, config: {$ref: "#/components/schemas/CheckDecisionTable"}}
    CheckAlertOutputNode:
      type: object
      required: [id, kind]
      properties: {<<: *check-node, kind: {type: string, enum: [alert_output]}, config: {$ref: "#/components/schemas/CheckAlertOutput"}}
    CheckHttpRequest:
      type: object
      description: Sends one HTTP request from an agent.
      required: [url]
      properties:
        <<: &check-request
          url: {type: string, description: "An `http://` or `https://` URL. The agent follows no redirect to another scheme, host or port.", example: "https://shop.example.com"}
          method: {type: string, nullable: true, description: "The method; `GET` when left out."}
          headers: {type: object, nullable: true, additionalProperties: {type: string}, description: Request headers. Credentials go through `credential_slot`.}
          body: {type: string, nullable: true, description: The request body.}
          expected_statuses: {type: array, nullable: true, items: {type: integer}, description: The good statuses; any 2xx when left out or empty.}
          credential_slot: &check-slot-name {type: string, nullable: true, description: "The slot of the credential to sign in with. An agent may not send it (`credential_not_sent`)."}
        follow_redirects: {type: boolean, nullable: true, description: Whether up to five redirects are followed; true when left out.}
        timeout_ms: &check-timeout {<<: *number-or-placeholder, description: "Milliseconds to wait. By default the probes share 25 s of a 30 s run."}
        agent_id: &check-agent
          {type: string, nullable: true, description: "The agent that probes. Without one it is the device's agent, or else every agent."}
    CheckHttpJourney:
      type: object
      description: Sends HTTP requests in turn, and stops at the first that fails.
      required: [steps]
      properties:
        steps: {type: array, minItems: 1, maxItems: 16, description: The requests., items: {$ref: "#/components/schemas/CheckStep"}}
        timeout_ms: {<<: *number-or-placeholder, deprecated: true, x-deprecated-reason: The agent never reads it., description: ""}
        credential_slot: {<<: *check-slot-name, deprecated: true, x-deprecated-reason: The agent never reads it. Name the slot on each step., description: ""}
        agent_id: *check-agent
    CheckStep:
      type: object
      required: [url]
      properties:
        <<: *check-request
        id: {type: string, nullable: true, description: The name by which later steps refer to what this one extracted.}
        name: *check-label
        extract: {nullable: true, description: "Variables to take from the answer: a list of entries with `name` and one of `path`, `header` and `pattern`."}
        assertions: {nullable: true, deprecated: true, x-deprecated-reason: The agent never reads it. Use `expected_statuses`.}
    CheckTcpConnect:
      type: object
      description: Opens a TCP connection from an agent.
      required: [host, port]
      properties:
        host: &check-host {type: string, description: "An address. An agent may deny a name (`probe_by_name`).", example: db.example.com}
        port: {oneOf: [{type: integer, minimum: 1, maximum: 65535}, {type: string}], description: "The port, or the target's `port` placeholder.", example: 5432}
        timeout_ms: *check-timeout
        agent_id: *check-agent
    CheckTlsHandshake:
      type: object
      description: Reads a server's certificate from an agent. Its dates and name are checked, and its chain is not.
      required: [host]
      properties:
        host: *check-host
        port: {<<: *number-or-placeholder, description: "The port; the target's, or else 443, when left out."}
        sni: {type: string, nullable: true, description: The name to ask for and expect; `host` when left out.}
        min_days_remaining: {nullable: true, oneOf: [{type: number}, {type: string}], description: Fewer days of validity make the node down.}
        timeout_ms: *check-timeout
        agent_id: *check-agent
    CheckDnsLookup:
      type: object
      description: Asks a nameserver over TCP, from an agent.
      properties:
        hostname: {type: string, nullable: true, description: The name to ask for.}
        host: {type: string, nullable: true, description: Another name for `hostname`.}
        record_type: {type: string, nullable: true, description: "`A` (when left out), `AAAA`, `CNAME`, `MX`, `NS`, `PTR` or `TXT`."}
        nameserver: {type: string, nullable: true, description: "`address` or `address:port`. The system's resolver is never used. An agent may deny a name (`probe_by_name`)."}
        timeout_ms: *check-timeout
        agent_id: *check-agent
    CheckSrqlQuery:
      type: object
      description: Runs an SRQL query on the server.
      required: [query]
      properties:
        query: {type: string, description: "The query, which starts with `in:`. Count with `stats:`, since any other row may end the run with no verdict.", example: "in:devices"}
        limit: {type: integer, minimum: 1, maximum: 1000, description: "The most rows to fetch, which also caps `count`; 100 when left out."}
        timeout_ms: {type: integer, minimum: 100, maximum: 10000, description: Milliseconds to wait; 5000 when left out.}
        result_mode: {type: string, enum: [rows, count, first_row], description: "The node's value is the first row for `first_row`, and otherwise the count."}
    CheckPlatformPosture:
      type: object
      description: Reads one of ServiceRadar's own health measures.
      required: [evaluator]
      properties:
        evaluator:
          type: string
          enum: [storage.entitlement_utilization, storage.hold_pin_pressure, storage.archive_credential_and_usage_health, camera.continuous_recording_silence]
          description: The measure.
        max_report_age_hours: {nullable: true, oneOf: [{type: number}, {type: string}], description: For the archive measure; 36 when left out.}
        silence_window_minutes: {<<: *number-or-placeholder, description: For the camera measure; 15 when left out.}
        consumer: &check-unread {type: string, nullable: true, deprecated: true, x-deprecated-reason: The server never reads it. Remove it.}
        params: {<<: *json-object, nullable: true, deprecated: true, x-deprecated-reason: The server never reads it. Remove it.}
    CheckVantagePoint:
      type: object
      description: Says whether an agent can reach the target device.
      required: [agent_id]
      properties:
        agent_id: {type: string, description: The agent., example: edge-1}
        max_age_seconds: {<<: *number-or-placeholder, description: An older observation is unknown; 900 when left out.}
        expected: *check-unread
    CheckDeviceMetadata:
      type: object
      description: Reads a boolean from the target device's metadata.
      required: [path]
      properties:
        path: {type: string, description: A top-level key., example: patched}
        max_age_seconds: {<<: *number-or-placeholder, description: An older value is unknown.}
    CheckExtractField:
      type: object
      description: Takes one value out of the result that comes in.
      properties:
        source_type: {type: string, enum: [field, jsonpath, regex, header, srql_field], description: What the selector is; `field` when left out.}
        expression: {type: string, nullable: true, description: The selector. This is the one name for it that server and agent read alike.}
        path: {type: string, nullable: true, description: A selector that the agent takes for a JSONPath.}
        header: {type: string, nullable: true, description: A selector that the agent takes for a header's name.}
        pattern: {type: string, nullable: true, description: A selector that the agent takes for a regular expression.}
        field: {type: string, nullable: true, description: A selector that is a dotted path.}
        output_key: {type: string, nullable: true, description: "The field under which later nodes find the result, besides `value`."}
        default: {nullable: true, description: The result when nothing is found. Without it the node is then unknown.}
        cast: {type: string, nullable: true, description: "`number`, `float`, `integer`, `string` or `boolean`."}
        group: {<<: *number-or-placeholder, description: The regular expression's group. Only the server reads it.}
    CheckCondition: &check-condition
      title: CheckCondition
      type: object
      nullable: true
      required: [op, value]
      properties:
        op: {type: string, enum: ["==", "!=", ">", ">=", "<", "<=", in, contains, matches], description: How the observed value is compared.}
        value: {description: "What it is compared with; an array for `in`.", example: 7}
    CheckThresholdAssert:
      type: object
      description: Turns one value into a verdict. It ignores the status of the probe before it.
      properties:
        field: {type: string, nullable: true, description: The dotted path of the value; `value` when left out.}
        warn: {<<: *check-condition, description: The condition that means degraded.}
        crit: {<<: *check-condition, description: The condition that means down.}
        fail_closed_field: {type: string, nullable: true, description: A boolean that means down. After a probe it should be `probe_failed`.}
        pass_verdict: {type: string, nullable: true, description: The label of a healthy verdict.}
        warn_verdict: {type: string, nullable: true, description: The label of a degraded verdict.}
        crit_verdict: {type: string, nullable: true, description: The label of a down verdict.}
        unknown_verdict: {type: string, nullable: true, description: The label of an unknown verdict.}
    CheckDecisionTable:
      type: object
      description: Gives the verdict of the first rule that matches its inputs.
      required: [rules]
      properties:
        inputs: {type: array, description: The table's columns., items: {$ref: "#/components/schemas/CheckDecisionInput"}}
        rules: {type: array, minItems: 1, description: The rules in order. The last must match anything., items: {$ref: "#/components/schemas/CheckDecisionRule"}}
    CheckDecisionInput:
      type: object
      required: [key]
      properties:
        key: {<<: *identifier, description: The column's name in `match`.}
        source_node_id: {type: string, nullable: true, description: The node that feeds it. An edge from that node is needed too.}
        field: {type: string, nullable: true, description: "A dotted path into that node's result, such as `status`; its value when left out."}
        max_age_seconds: {type: integer, nullable: true, minimum: 1, maximum: 604800, description: An older result reads as `unknown`. Only the server reads it.}
        label: *check-label
    CheckDecisionRule:
      type: object
      required: [match, verdict, status]
      properties:
        match:
          type: object
          additionalProperties: {}
          description: By input key, a value, an array of values, or `*`. They are compared as text, and all must hold.
        status: {<<: *check-status, description: The verdict's status.}
        verdict: {type: string, description: The verdict's label., example: healthy}
        summary: {type: string, nullable: true, description: The verdict in words.}
        id: *check-label
        label: *check-label
        description: *check-note
    CheckAlertOutput:
      type: object
      description: Makes the verdict that comes in the check's. With several outputs the worst wins.
      properties:
        verdict_map:
          type: object
          nullable: true
          description: Other labels for the verdict, by status.
          properties:
            healthy: &check-verdict {type: string, nullable: true, description: The label for this status.}
            degraded: *check-verdict
            down: *check-verdict
            unknown: *check-verdict
        summary_template: {type: string, nullable: true, description: "The verdict in words, in which `verdict` and `status` are placeholders."}

    UserUpdate:
      type: object
      description: Null and empty text are ignored, so nothing here can be cleared.
      properties: &user-fields
        display_name: {type: string, nullable: true, description: What people call the user. The API cannot clear it.}
        role: &base-role {type: string, enum: [viewer, helpdesk, operator, admin], description: The base role. A new user's is `viewer`.}
        role_profile_id: {type: string, format: uuid, nullable: true, description: "The user's role profile. Deleting the argument moves the user to their role's built-in profile, since the API cannot clear it."}
    UserCreate:
      type: object
      required: [email]
      properties:
        <<: *user-fields
        email: &user-email
          type: string
          pattern: ^[^\s]+@[^\s]+$
          x-rule: an address with an `@` and no white space
          description: The address, which is compared without case.
          example: on-call@example.com
        password: {type: string, format: password, writeOnly: true, minLength: 12, description: The first password.}
    UserLocalLogin:
      type: object
      required: [enabled]
      properties: {enabled: {type: boolean}}
    User:
      type: object
      description: >-
        An account. **One that is made through the API can never sign in by SSO, and blocks its address for good.**
        Import an SSO user after their first sign-in instead. The API has no delete, so a destroy deactivates.
      required: [id, email, role, status, has_password, has_external_id, inserted_at, updated_at]
      properties:
        <<: *user-fields
        id: *id
        email: *user-email
        status: {type: string, enum: [active, inactive], description: Whether the user may sign in.}
        local_login_enabled:
          {type: boolean, description: Whether a password works while SSO is on. It is true for a new user. Only newer servers have it.}
        has_password: {type: boolean, description: Whether the user has a password.}
        has_external_id: {type: boolean, description: "Whether SSO made the account, and so rewrites its role, name and profile at each sign-in."}
        last_auth_method: {type: string, nullable: true, description: "How the user last signed in, such as `password`, `oidc` or `saml`."}
        confirmed_at: {type: string, format: date-time, nullable: true, description: When the address was confirmed.}
        last_login_at: {type: string, format: date-time, nullable: true, description: When the user last signed in.}
        authenticated_at: {type: string, format: date-time, nullable: true, description: When the user last proved who they are.}
        inserted_at: *inserted-at
        updated_at: *updated-at

    AuthorizationSettingsUpdate:
      type: object
      description: A key that is absent or null keeps its value.
      properties:
        default_role: &default-role {<<: *base-role, default: viewer, description: The role of an SSO user whom no mapping matches.}
        role_mappings: &role-mappings
          type: array
          default: []
          description: What SSO users get, in order. Newer servers count every mapping that matches, and older ones the first.
          items: {$ref: "#/components/schemas/RoleMapping"}
    AuthorizationSettings:
      type: object
      description: >-
        The roles that SSO users get. A server has exactly one set, so a create takes it over only while it is at its
        defaults or already as declared, and a destroy leaves it as it is. On newer servers, mappings admit nobody new
        until auto-provisioning is on.
      required: [default_role, role_mappings]
      properties: {default_role: *default-role, role_mappings: *role-mappings}
    RoleMapping:
      type: object
      required: [source, value]
      properties:
        source: {type: string, enum: [groups, email_domain, email, claim], description: What is compared with `value`.}
        value: {type: string, description: It is compared exactly. A domain matches no subdomain., example: network-operators}
        claim: {type: string, nullable: true, description: "The claim to read, which `claim` needs and `groups` may have."}
        role: {type: string, nullable: true, enum: [viewer, helpdesk, operator, admin, null], description: The base role to give.}
        role_profile_id: {type: string, format: uuid, nullable: true, description: The role profile to give. Older servers refuse it.}
        user_group_id: {type: string, format: uuid, nullable: true, description: The user group to join. Older servers refuse it.}

    EdgeSiteCreate:
      type: object
      required: [name]
      properties: &site-fields
        name: {type: string, description: What people call the site. Two sites may have the same., example: Branch office}
        slug:
          type: string
          pattern: ^[a-z0-9]([a-z0-9-]*[a-z0-9])?$
          x-rule: lower-case letters, digits and inner hyphens
          description: The site's unique short name.
          example: branch-office
    EdgeSite:
      type: object
      description: A remote site with a NATS leaf server of its own. Its bundle holds private keys, and is never fetched.
      required: [id, name, slug, status, inserted_at]
      properties:
        <<: *site-fields
        id: *id
        status: {type: string, enum: [pending, active, offline], description: Whether the site has connected.}
        nats_leaf_url: {type: string, nullable: true, description: Where the site's agents reach its leaf server.}
        leaf_server:
          type: object
          nullable: true
          description: The leaf server, with its `status` and addresses.
          properties:
            status: {type: string, enum: [pending, provisioned, connected, disconnected]}
            upstream_url: {type: string, nullable: true}
            local_listen: {type: string, nullable: true}
            client_url: {type: string, nullable: true}
        inserted_at: *inserted-at
    EdgeSiteDocument:
      type: object
      required: [data]
      properties: {data: {$ref: "#/components/schemas/EdgeSite"}}
    EdgeSiteList:
      type: object
      required: [data]
      properties: {data: {type: array, items: {$ref: "#/components/schemas/EdgeSite"}}}
