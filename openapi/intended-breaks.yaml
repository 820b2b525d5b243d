# Breaks that `make contract-diff` lets pass. Its report ends with the entry to paste here; add the reason.
#
# - reason: ServiceRadar changed its own default, and the release notes tell users to set the old one.
#   changes:
#     - "resource serviceradar_ansible_repository.git_ref: default changed from `main` to `stable`"
- reason: Trimming changed what a node matches. The changelog has the upgrade step.
  changes:
    - "resource serviceradar_declarative_check.nodes.decision_table.rules.match: now sent verbatim"
    - "resource serviceradar_declarative_check.nodes.extract_field.default: now sent verbatim"
    - "resource serviceradar_declarative_check.nodes.extract_field.expression: now sent verbatim"
    - "resource serviceradar_declarative_check.nodes.threshold_assert.crit.value: now sent verbatim"
    - "resource serviceradar_declarative_check.nodes.threshold_assert.warn.value: now sent verbatim"
- reason: State keeps a nested argument as it was written. The server still fills in a handle, and the data source shows it.
  changes:
    - "resource serviceradar_declarative_check.edges.source_handle: was optional and computed, is now optional"
    - "resource serviceradar_declarative_check.edges.source_handle: when left out it was left alone, and is now cleared"
    - "resource serviceradar_declarative_check.edges.target_handle: was optional and computed, is now optional"
    - "resource serviceradar_declarative_check.edges.target_handle: when left out it was left alone, and is now cleared"
- reason: The body was always sent as written, and only its description is new.
  changes:
    - "resource serviceradar_declarative_check.http.body: now sent verbatim"
- reason: The old default dropped every record but those of sync logs. The changelog has the upgrade step.
  changes:
    - "resource serviceradar_alert_rule.group_by: default changed from `[\"serviceradar.sync.integration_source_id\"]` to `[]`"
- reason: The policy now makes the check's alert rules. A cooldown swallows the all-clear, and renotifying sends nothing.
  changes:
    - "resource serviceradar_declarative_check.alert_policy.cooldown_seconds: default changed from `300` to `0`"
    - "resource serviceradar_declarative_check.alert_policy.renotify_seconds: default changed from `21600` to `0`"
- reason: Left out, it is still `down`, and also `degraded` where the check has a limit or a rule that gives that.
  changes:
    - "resource serviceradar_declarative_check.alert_policy.open_on_statuses: default changed from `[\"down\"]` to none"
