package: api
output: gen/api/api.go
generate:
  models: true
  client: true
compatibility:
  always-prefix-enum-values: true
output-options:
  skip-enum-validate: true
  # A PATCH must tell absent from null.
  nullable-type: true
  # Text stays as the server wrote it: an ETag is `updated_at` to the letter, trailing zeros included.
  type-mapping:
    integer:
      default: {type: int64}
      formats:
        int32: {type: int64}
    number:
      default: {type: float64}
      formats:
        float: {type: float64}
    string:
      formats:
        date-time: {type: string}
        date: {type: string}
        email: {type: string}
        uuid: {type: string}
  # internal/client reads the answers, because it must also recognise those of proxies and login pages.
  user-templates:
    client-with-responses.tmpl: "// The client with parsed responses is left out.\n"
