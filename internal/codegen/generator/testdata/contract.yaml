# An invented API with the shapes that ServiceRadar's contract does not have.
openapi: 3.0.3
info: {title: Shapes, version: "1"}
paths:
  /probes/search:
    post:
      operationId: searchProbes
      x-read-only: true
      requestBody:
        content:
          application/json:
            schema: {type: object, properties: {slug: {type: string}, limit: {type: integer, maximum: 50}}}
      responses:
        "200":
          description: The rows.
          content:
            application/json:
              schema: {type: object, properties: {data: {type: array, items: {$ref: "#/components/schemas/Probe"}}}}
  /probes:
    post:
      operationId: createProbe
      requestBody: {content: {application/json: {schema: {$ref: "#/components/schemas/ProbeCreate"}}}}
      responses: &probe
        "200":
          description: The probe.
          content: {application/json: {schema: {type: object, properties: {data: {$ref: "#/components/schemas/Probe"}}}}}
  /probes/{slug}:
    parameters: [{name: slug, in: path, required: true, schema: {type: string}}]
    get: {operationId: getProbe, responses: *probe}
    put:
      operationId: updateProbe
      requestBody: {content: {application/json: {schema: {$ref: "#/components/schemas/ProbeUpdate"}}}}
      responses: *probe
  /settings:
    get:
      operationId: getSettings
      responses: &settings
        "200": {description: The settings., content: {application/json: {schema: {$ref: "#/components/schemas/Settings"}}}}
    patch:
      operationId: updateSettings
      requestBody: {content: {application/json: {schema: {$ref: "#/components/schemas/Settings"}}}}
      responses: *settings
components:
  schemas:
    Settings:
      type: object
      properties: {role: {type: string, default: viewer}}
    ProbeUpdate:
      type: object
      properties: &probe-fields
        schedule:
          type: object
          default: {}
          properties:
            every: {type: integer, minimum: 30, default: 300}
            jitter: {type: number, default: 0.125}
        inputs:
          type: array
          default: []
          items:
            type: object
            required: [type]
            properties: {type: {type: string}, default: {}, handle: {type: string}, made_at: {type: string, readOnly: true}}
        nodes: {type: array, nullable: true, maxItems: 64, items: {$ref: "#/components/schemas/Node"}}
        first: {$ref: "#/components/schemas/Node"}
        places: {type: object, default: {}, additionalProperties: {type: object, properties: {x: {type: number}}}}
        groups: {type: object, default: {a: [b]}, additionalProperties: {type: array, maxItems: 2, items: {type: string}}}
        rules: {type: array, default: [], items: {type: object}}
        pairs: {type: array, uniqueItems: true, default: [], items: {type: object, properties: {a: {type: string}}}}
    ProbeCreate:
      type: object
      properties: {<<: *probe-fields, slug: {type: string}, confirm: {type: boolean}}
    Probe:
      type: object
      required: [slug]
      properties:
        <<: *probe-fields
        slug: {type: string}
        rollup: {type: object, properties: {total: {type: integer}}}
        history: {type: array, items: {type: object, properties: {at: {type: string}}}}
    Node:
      oneOf: [{$ref: "#/components/schemas/Connect"}, {$ref: "#/components/schemas/Output"}, {$ref: "#/components/schemas/Wait"}]
      discriminator:
        propertyName: kind
        mapping: {connect: "#/components/schemas/Connect", output: "#/components/schemas/Output", wait: "#/components/schemas/Wait"}
    Connect:
      type: object
      required: [id, kind]
      properties:
        <<: &node-fields {id: {type: string}, kind: {type: string}}
        config:
          type: object
          properties:
            port: {oneOf: [{type: integer, maximum: 65535}, {type: string}]}
            body: {type: string}
            inputs: {type: array, items: {type: object, properties: {key: {type: string}}}}
    Output: {type: object, required: [id, kind], properties: *node-fields}
    Wait:
      type: object
      required: [id, kind]
      properties: {<<: *node-fields, seconds: {type: integer}}
