  /api/v2/workflows:
    get:
      operationId: listWorkflows
      summary: List workflows, without their contacts
      x-permission: settings.rbac.manage
      responses:
        "200":
          description: Every workflow.
          content: {application/json: {schema: {$ref: "#/components/schemas/WorkflowList"}}}
        <<: *refusals
    post:
      operationId: createWorkflow
      summary: Create a workflow
      x-permission: settings.rbac.manage
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/WorkflowCreate"}}}
      responses:
        "201": &one-workflow
          description: The workflow.
          content: {application/json: {schema: {$ref: "#/components/schemas/WorkflowDocument"}}}
        <<: *refusals
        "422": {$ref: "#/components/responses/Invalid"}
  /api/v2/workflows/{slug}:
    parameters: [{name: slug, in: path, required: true, schema: {type: string}}]
    get:
      operationId: getWorkflow
      summary: Read a workflow
      x-permission: settings.rbac.manage
      responses:
        "200": *one-workflow
        <<: *refusals
    put:
      operationId: updateWorkflow
      summary: Change the fields that the body holds
      x-permission: settings.rbac.manage
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/WorkflowUpdate"}}}
      responses:
        "200": *one-workflow
        <<: *refusals
        "422": {$ref: "#/components/responses/Invalid"}
    delete:
      operationId: deleteWorkflow
      summary: Delete a workflow
      x-permission: settings.rbac.manage
      responses:
        "204": {description: Deleted.}
        <<: *refusals

  /api/admin/depots:
    get:
      operationId: listDepots
      summary: List depots
      x-permission: settings.rbac.manage
      responses:
        "200":
          description: Every depot.
          content: {application/json: {schema: {$ref: "#/components/schemas/DepotList"}}}
        <<: *refusals
    post:
      operationId: createDepot
      summary: Create a depot
      x-permission: settings.rbac.manage
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/DepotCreate"}}}
      responses:
        "201": &one-depot
          description: The depot.
          content: {application/json: {schema: {$ref: "#/components/schemas/DepotDocument"}}}
        <<: *refusals
        "422": {$ref: "#/components/responses/Invalid"}
  /api/admin/depots/{id}:
    parameters: [{$ref: "#/components/parameters/ID"}]
    get:
      operationId: getDepot
      summary: Read a depot
      x-permission: settings.rbac.manage
      responses:
        "200": *one-depot
        <<: *refusals
    delete:
      operationId: deleteDepot
      summary: Delete a depot
      x-permission: settings.rbac.manage
      responses:
        "204": {description: Deleted.}
        <<: *refusals

  /api/admin/couriers:
    post:
      operationId: createCourier
      summary: Create a courier
      x-permission: settings.rbac.manage
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/CourierCreate"}}}
      responses:
        "201": &one-courier
          description: The courier.
          content: {application/json: {schema: {$ref: "#/components/schemas/Courier"}}}
        <<: *refusals
        "422": {$ref: "#/components/responses/Invalid"}
  /api/admin/couriers/search:
    post:
      operationId: searchCouriers
      summary: List couriers
      x-permission: settings.rbac.manage
      x-read-only: true
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/CourierSearch"}}}
      responses:
        "200":
          description: The couriers that match.
          content: {application/json: {schema: {type: array, items: {$ref: "#/components/schemas/Courier"}}}}
        <<: *refusals
  /api/admin/couriers/{id}:
    parameters: [{$ref: "#/components/parameters/ID"}]
    get:
      operationId: getCourier
      summary: Read a courier
      x-permission: settings.rbac.manage
      responses:
        "200": *one-courier
        <<: *refusals
    patch:
      operationId: updateCourier
      summary: Change a courier
      x-permission: settings.rbac.manage
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/CourierUpdate"}}}
      responses:
        "200": *one-courier
        <<: *refusals
        "422": {$ref: "#/components/responses/Invalid"}

  /api/admin/portal-settings:
    get:
      operationId: getPortalSettings
      summary: Read the portal's settings
      x-permission: settings.rbac.manage
      responses:
        "200": &portal-settings
          description: The settings.
          content: {application/json: {schema: {$ref: "#/components/schemas/PortalSettings"}}}
        <<: *refusals
    put:
      operationId: updatePortalSettings
      summary: Change the settings that the body holds
      x-permission: settings.rbac.manage
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/PortalSettingsUpdate"}}}
      responses:
        "200": *portal-settings
        <<: *refusals
        "422": {$ref: "#/components/responses/Invalid"}

