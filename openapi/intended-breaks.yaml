# Breaks that `make contract-diff` lets pass. Its report ends with the entry to paste here; add the reason.
#
# - reason: ServiceRadar changed its own default, and the release notes tell users to set the old one.
#   changes:
#     - "resource serviceradar_ansible_repository.git_ref: default changed from `main` to `stable`"

- reason: An unsalted hash in state could confirm a guessed token. The changelog has the upgrade step.
  changes:
    - "resource serviceradar_network_credential_secret.public_fingerprint: the condition for showing it changed from `credential_kind [api_token ssh_private_key certificate]` to `credential_kind [ssh_private_key certificate]`"

- reason: >-
    A cooldown swallowed all-clears and second pages. The default is now 0 for a rule that recovers, and still 300 for any other.
    For the same reason a route's dedupe_key_template defaults to `{{ alert.id }}`. The changelog has the upgrade steps.
  changes:
    - "resource serviceradar_alert_rule.cooldown_seconds: default changed from `300` to none"
