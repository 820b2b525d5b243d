families:
  probe:
    plural: probes
    noun: probe
    operations: {list: searchProbes, create: createProbe, read: getProbe, update: updateProbe}
    put_merges: true
    partial_rows: {lacks: [history]}
    fields:
      slug: {server_filled: true}
      confirm: {omit: true}
      first: {left_alone: true}
      schedule.every: {default: 60}
      inputs.handle: {server_filled: true}
      nodes.id: {optional: true}
      nodes.connect.body: {verbatim: true}
  settings:
    noun: settings
    operations: {read: getSettings, update: updateSettings}
