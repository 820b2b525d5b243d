// Command terraform-provider-serviceradar serves the provider to Terraform, or runs a subcommand.
package main

//go:generate go tool oapi-codegen -config openapi/oapi-codegen.yaml openapi/serviceradar.yaml
//go:generate go run ./internal/cmd/generate
//go:generate go tool tfplugingen-framework generate resources --input gen/provider_code_spec.json --output gen/resources --package resources
//go:generate go tool tfplugingen-framework generate data-sources --input gen/provider_code_spec.json --output gen/datasources --package datasources

func main() {}
