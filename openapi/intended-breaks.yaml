# Breaks that `make contract-diff` lets pass. Its report ends with the entry to paste here; add the reason.
#
# - reason: ServiceRadar changed its own default, and the release notes tell users to set the old one.
#   changes:
#     - "resource serviceradar_ansible_repository.git_ref: default changed from `main` to `stable`"
- reason: The default wait now follows the repository's sync interval. It is never shorter than the 5m that it was.
  changes:
    - "action serviceradar_ansible_repository_sync.timeout: default changed from `5m0s` to none"
    - "data source serviceradar_ansible_repository_sync.timeout: default changed from `5m0s` to none"
