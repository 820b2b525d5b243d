families:
  beacon:
    noun: beacon
    plural: beacons
    resource_type: beacon
    unique: [[name]]
    operations: {list: listBeacons, create: createBeacon, read: getBeacon, update: updateBeacon}
    fields:
      pin: {keep_in_state: true}
