# Where a document that ServiceRadar publishes is wrong and the contract is right. `make contract-check` lets these pass.
# A failing report has the entry to paste here; add the reason.
#
# A line excuses the findings that start with it. Give the whole line where you can, so that a later change to the same
# place still fails. The report names a line that is no longer needed, once it has read a document that covers its place.

- reason: The server accepts a mapping by e-mail address, and the admin document leaves that value out.
  findings:
    - 'RoleMapping.source: the published document no longer accepts "email"'

# The published pattern is not on record, so this line stops before it.
- reason: The server's validator has the contract's pattern, and the v2 document gives another.
  findings:
    - 'DeclarativeCheckCreate.slug: the published pattern is'

- reason: The v2 document lists two keys of a target binding that the server's validator refuses.
  findings:
    - 'DeclarativeCheck.target_binding: new field "agent_ids"'
    - 'DeclarativeCheck.target_binding: new field "service_target_ids"'
    - 'DeclarativeCheckCreate.target_binding: new field "agent_ids"'
    - 'DeclarativeCheckCreate.target_binding: new field "service_target_ids"'
    - 'DeclarativeCheckUpdate.target_binding: new field "agent_ids"'
    - 'DeclarativeCheckUpdate.target_binding: new field "service_target_ids"'
