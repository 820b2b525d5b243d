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
