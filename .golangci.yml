version: "2"
linters:
  default: standard
  enable:
    - copyloopvar
    - depguard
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
    depguard:
      rules:
        shipped:
          files:
            - "$all"
            - "!$test"
            - "!${base-path}/internal/codegen/**"
            - "!${base-path}/internal/devtools/**"
            - "!${base-path}/internal/testing/**"
          deny:
            - pkg: github.com/serviceradar/terraform-provider-serviceradar/internal/codegen
              desc: what ships imports nothing that generates, serves developers or tests
            - pkg: github.com/serviceradar/terraform-provider-serviceradar/internal/devtools
              desc: what ships imports nothing that generates, serves developers or tests
            - pkg: github.com/serviceradar/terraform-provider-serviceradar/internal/testing
              desc: what ships imports nothing that generates, serves developers or tests
        below-the-provider:
          files:
            - "${base-path}/gen/**"
            - "${base-path}/internal/**"
            - "!$test"
            - "!${base-path}/internal/command/**"
            - "!${base-path}/internal/serve/**"
            - "!${base-path}/internal/codegen/**"
            - "!${base-path}/internal/devtools/**"
            - "!${base-path}/internal/testing/**"
          deny:
            - pkg: github.com/serviceradar/terraform-provider-serviceradar/provider
              desc: of what ships, only main.go, internal/command and internal/serve import the provider; they hand others what they need
        provider:
          files:
            - "${base-path}/provider/**"
            - "!$test"
          deny:
            - pkg: github.com/serviceradar/terraform-provider-serviceradar/internal/command
              desc: the provider imports no subcommand
        monitoring:
          files:
            - "${base-path}/internal/monitoring/**"
            - "!$test"
          deny:
            - pkg: github.com/hashicorp/terraform
              desc: pure functions that the plan, the subcommands and the emulator share know no Terraform
            - pkg: net/http
              desc: pure functions that the plan, the subcommands and the emulator share know no HTTP
        family-hooks:
          files:
            - "${base-path}/provider/hooks/*/**"
            - "!$test"
          deny:
            - pkg: github.com/serviceradar/terraform-provider-serviceradar/provider/hooks$
              desc: the registry imports each family's package, and never the reverse
        lifecycle:
          files:
            - "${base-path}/provider/lifecycle/**"
          deny:
            - pkg: github.com/serviceradar/terraform-provider-serviceradar/provider/overlay
              desc: the lifecycle knows no overlay or hook by name
            - pkg: github.com/serviceradar/terraform-provider-serviceradar/provider/hooks
              desc: the lifecycle knows no overlay or hook by name
        overlays:
          files:
            - "${base-path}/provider/overlay/**"
            - "!$test"
          deny:
            - pkg: github.com/serviceradar/terraform-provider-serviceradar/provider/overlay/
              desc: an overlay stands alone, and only package provider puts the parts together
            - pkg: github.com/serviceradar/terraform-provider-serviceradar/provider/hooks
              desc: an overlay stands alone, and only package provider puts the parts together
        family-neutral:
          files:
            - "${base-path}/internal/remote/**"
            - "${base-path}/internal/family/**"
            - "!$test"
          deny:
            - pkg: github.com/serviceradar/terraform-provider-serviceradar/gen/families
              desc: this code serves every family alike; code for one family belongs in provider/hooks
            - pkg: github.com/serviceradar/terraform-provider-serviceradar/gen/views
              desc: this code serves every family alike; code for one family belongs in provider/hooks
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
  exclusions:
    # Generated files are exempt by default, and depguard must see gen/.
    generated: disable
    rules:
      - path: ^gen/
        linters: [copyloopvar, durationcheck, errcheck, errorlint, gofmt, goimports, ineffassign, misspell, nilerr, predeclared, revive, staticcheck, unconvert, unparam, unused, usestdlibvars]
formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [github.com/serviceradar/terraform-provider-serviceradar]
