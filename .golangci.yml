version: "2"
linters:
  default: standard
  enable:
    - copyloopvar
    - durationcheck
    - errorlint
    - misspell
    - nilerr
    - predeclared
    - revive
    - unconvert
    - unparam
    - usestdlibvars
  settings:
    revive:
      rules:
        - name: exported
        - name: package-comments
        - name: receiver-naming
        - name: indent-error-flow
        - name: var-naming
    staticcheck:
      # ST1005 wants lower-case errors without a full stop, but these are shown to operators as sentences.
      checks: [all, -ST1005]
formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [github.com/serviceradar/terraform-provider-serviceradar]
