    WorkflowUpdate:
      type: object
      properties:
        <<: &workflow-listed-fields
          name: {type: string, minLength: 1, description: What people call it.}
          description: {type: string, nullable: true, description: What it is for.}
          schedule:
            type: object
            description: When it runs.
            default: {interval_seconds: 300}
            properties:
              interval_seconds: {type: integer, minimum: 30, default: 300, description: The time between runs.}
              retry:
                type: object
                description: What follows a failed run.
                properties:
                  attempts: {type: integer, minimum: 1, maximum: 9, default: 2, description: How often to try.}
                  # The name of an ancestor, and below it a member called `type`.
                  schedule:
                    type: object
                    description: The pauses between attempts.
                    required: [type]
                    properties:
                      type: {type: string, enum: [fixed, doubling], description: How the pause grows.}
                      name: {type: string, maxLength: 8, description: What the log calls the pause.}
          labels:
            type: object
            default: {}
            description: Text by key.
            additionalProperties: {type: string, maxLength: 8}
          quotas:
            type: object
            default: {}
            description: Limits by team.
            additionalProperties: {$ref: "#/components/schemas/Quota"}
          steps: &workflow-steps
            type: array
            default: []
            maxItems: 4
            description: What it does, in order.
            items: {$ref: "#/components/schemas/Step"}
          samples:
            type: array
            default: []
            description: Documents to try it on.
            items: {type: object, additionalProperties: true}
          nodes:
            type: array
            default: []
            description: What it watches.
            items: {$ref: "#/components/schemas/WorkflowNode"}
        contacts: &workflow-contacts
          type: array
          default: []
          description: Whom it tells.
          items: {type: string}
    WorkflowCreate:
      type: object
      required: [slug, name]
      properties:
        <<: *workflow-listed-fields
        slug: &workflow-slug
          type: string
          pattern: "^[a-z0-9][a-z0-9._-]*$"
          x-rule: lower-case letters, digits, dots, dashes and underscores
          example: nightly
          description: The key in its URL.
        contacts: *workflow-contacts
    WorkflowRow:
      type: object
      required: [id, slug, name, description, schedule, labels, quotas, steps, samples, nodes]
      properties: &workflow-row
        <<: *workflow-listed-fields
        id: &invented-id {type: string, format: uuid, description: Its UUID.}
        slug: *workflow-slug
        steps: {<<: *workflow-steps, items: {$ref: "#/components/schemas/StoredStep"}}
    Workflow:
      type: object
      required: [id, slug, name, description, schedule, labels, quotas, steps, samples, nodes, contacts]
      properties:
        <<: *workflow-row
        contacts: *workflow-contacts
    WorkflowDocument:
      type: object
      required: [data]
      properties: {data: {$ref: "#/components/schemas/Workflow"}}
    WorkflowList:
      type: object
      required: [data]
      properties: {data: {type: array, items: {$ref: "#/components/schemas/WorkflowRow"}}}
    Quota:
      type: object
      required: [most]
      properties:
        most: {type: integer, minimum: 1, description: The most runs in a day.}
        strict: {type: boolean, default: false, description: Whether a run past it is refused.}
    Step:
      type: object
      required: [name]
      properties: &step-fields
        name: {type: string, minLength: 1, maxLength: 12, description: What the log calls the step.}
        type: {type: string, enum: [fetch, compare], default: fetch, description: What the step does.}
        params: {type: object, additionalProperties: true, description: The step's own settings.}
        expected:
          description: The value that passes.
          oneOf: [{type: string}, {type: number}, {type: boolean}]
        secret_id: {type: string, format: uuid, description: The secret that the step signs in with.}
        lane: {type: string, example: main, description: The worker that runs the step.}
    StoredStep:
      type: object
      required: [name, lane]
      properties: *step-fields
    WorkflowNode:
      oneOf: [{$ref: "#/components/schemas/TLSNode"}, {$ref: "#/components/schemas/DNSNode"}]
      discriminator:
        propertyName: kind
        mapping: {tls: "#/components/schemas/TLSNode", dns: "#/components/schemas/DNSNode"}
    TLSNode:
      type: object
      description: Shakes hands with a host.
      required: [id, kind, config]
      properties:
        id: &node-id {type: string, minLength: 1, description: What edges call the node.}
        kind: {type: string, enum: [tls]}
        config:
          type: object
          description: Shakes hands with a host.
          required: [host]
          properties:
            host: {type: string, minLength: 1, description: The host to greet.}
            port: {type: integer, minimum: 1, maximum: 65535, default: 443, description: Its port.}
    DNSNode:
      type: object
      description: Looks up a name.
      required: [id, kind, config]
      properties:
        id: *node-id
        kind: {type: string, enum: [dns]}
        config:
          type: object
          description: Looks up a name.
          required: [name]
          properties:
            name: {type: string, minLength: 1, description: The name to look up.}
            type: {type: string, enum: [A, MX], description: The kind of record.}

    DepotCreate:
      type: object
      required: [name]
      properties: &depot-fields
        name: {type: string, minLength: 1, description: What people call it.}
        code: {type: string, example: chosen, description: Its short name.}
    Depot:
      type: object
      required: [id, name, code]
      properties:
        <<: *depot-fields
        id: *invented-id
    DepotDocument:
      type: object
      required: [data]
      properties: {data: {$ref: "#/components/schemas/Depot"}}
    DepotList:
      type: object
      required: [data]
      properties: {data: {type: array, items: {$ref: "#/components/schemas/Depot"}}}

    CourierUpdate:
      type: object
      properties: &courier-fields
        name: {type: string, minLength: 1, description: What people call them.}
        note: {type: string, nullable: true, description: Anything else.}
        shift: {type: string, example: early, description: When they work.}
    CourierCreate:
      type: object
      required: [name]
      properties: &courier-create-fields
        <<: *courier-fields
        region: {type: string, example: north, description: Where they work.}
    Courier:
      type: object
      required: [id, name, note, shift, region]
      properties:
        <<: *courier-create-fields
        id: *invented-id
    CourierSearch:
      type: object
      properties:
        name: {type: string, description: Exact match.}
        limit: {type: integer, minimum: 1, maximum: 50, default: 2, description: The most rows to return.}

    PortalSettingsUpdate:
      type: object
      properties: &portal-fields
        theme: {type: string, enum: [light, dark], default: light, description: Its colors.}
        links:
          type: array
          default: []
          description: What the menu shows.
          items: {$ref: "#/components/schemas/PortalLink"}
    PortalSettings:
      type: object
      required: [theme, links]
      properties: *portal-fields
    PortalLink:
      type: object
      required: [title]
      properties:
        title: {type: string, minLength: 1, description: The link's text.}
        pinned: {type: boolean, default: false, description: Whether it comes first.}

