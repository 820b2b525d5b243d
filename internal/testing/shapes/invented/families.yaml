  workflow:
    plural: workflows
    noun: workflow
    operations:
      list: listWorkflows
      create: createWorkflow
      read: getWorkflow
      update: updateWorkflow
      delete: deleteWorkflow
    unique: [[slug]]
    put_merges: true
    partial_rows: {lacks: [contacts]}
    fields:
      steps.secret_id: {references: network_credential_secret}
      steps.lane: {server_filled: true}

  depot:
    plural: depots
    noun: depot
    operations:
      list: listDepots
      create: createDepot
      read: getDepot
      delete: deleteDepot
    unique: [[name]]
    fields:
      code: {server_filled: true}

  courier:
    plural: couriers
    noun: courier
    operations:
      list: searchCouriers
      create: createCourier
      read: getCourier
      update: updateCourier
    unique: [[name]]
    fields:
      shift: {server_filled: true}
      region: {server_filled: true}

  portal_settings:
    noun: portal settings
    operations:
      read: getPortalSettings
      update: updatePortalSettings
    put_merges: true

