# Breaks that `make contract-diff` lets pass. Its report ends with the entry to paste here; add the reason.
#
# - reason: ServiceRadar changed its own default, and the release notes tell users to set the old one.
#   changes:
#     - "resource serviceradar_ansible_repository.git_ref: default changed from `main` to `stable`"
