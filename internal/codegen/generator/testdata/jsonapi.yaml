# An invented family, spelled as the JSON:API part of ServiceRadar's second document is.
openapi: 3.1.0
info: {title: Beacons, version: "1"}
paths:
  /api/v2/beacons:
    get:
      operationId: listBeacons
      parameters:
        - name: filter
          in: query
          style: deepObject
          explode: true
          schema:
            type: object
            properties:
              name: {type: object, properties: {eq: {type: string}, in: {type: array, items: {type: string}}}}
              or: {type: array, items: {}}
        - {name: sort, in: query, schema: {type: string}}
        - {name: page, in: query, style: deepObject, explode: true, schema: {type: object}}
        - &include {name: include, in: query, schema: {type: string}}
        - &fields {name: fields, in: query, style: deepObject, explode: true, schema: {type: object}}
      responses:
        "200":
          description: The beacons.
          content:
            application/vnd.api+json:
              schema:
                properties:
                  data: {type: array, uniqueItems: true, items: {$ref: "#/components/schemas/beacon"}}
                  included: &included {type: array, items: {}}
    post:
      operationId: createBeacon
      deprecated: true
      parameters: [*include, *fields]
      requestBody:
        content:
          application/vnd.api+json:
            schema:
              properties:
                data:
                  properties:
                    type: {type: string}
                    attributes:
                      required: [name]
                      properties: &written
                        name: {type: string}
                        note: {anyOf: [{type: string}, {type: "null"}], deprecated: true, x-deprecated-reason: Use name.}
                        level: {anyOf: [{type: integer, enum: [1, 2]}, {type: "null"}]}
                        range: {anyOf: [{type: integer, format: int32}, {type: "null"}]}
      responses:
        "201": &one
          description: The beacon.
          content:
            application/vnd.api+json:
              schema:
                properties:
                  data: {$ref: "#/components/schemas/beacon"}
                  included: *included
  /api/v2/beacons/{id}:
    parameters:
      - {name: id, in: path, required: true, style: form, schema: {type: string}}
    get:
      operationId: getBeacon
      parameters: [*include, *fields]
      responses: {"200": *one}
    patch:
      operationId: updateBeacon
      parameters: [*include, *fields]
      requestBody:
        content:
          application/vnd.api+json:
            schema:
              properties:
                data:
                  properties:
                    id: {type: string}
                    type: {type: string}
                    attributes: {properties: *written}
      responses: {"200": *one}
components:
  schemas:
    beacon:
      type: object
      required: [type, id]
      properties:
        id: {type: string}
        type: {type: string}
        relationships: {type: object, additionalProperties: false}
        attributes:
          required: [name]
          properties:
            <<: *written
            token: {type: string, format: password}
            pin: {type: string, format: password}
