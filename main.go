// Command terraform-provider-serviceradar serves the provider to Terraform, or runs a subcommand.
package main

//go:generate go run ./internal/codegen/cmd/normalize gen/api/contract.json
//go:generate go tool oapi-codegen -config openapi/oapi-codegen.yaml gen/api/contract.json
//go:generate go run ./internal/codegen/cmd/generate
//go:generate go tool tfplugingen-framework generate resources --input gen/provider_code_spec.json --output gen/resources --package resources
//go:generate go tool tfplugingen-framework generate data-sources --input gen/provider_code_spec.json --output gen/datasources --package datasources
//go:generate go run ./internal/codegen/cmd/prune
//go:generate go run ./internal/codegen/cmd/surface
//go:generate go run ./internal/codegen/cmd/reference

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/command"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/serve"
	"github.com/serviceradar/terraform-provider-serviceradar/provider"
)

// version is stamped by the build.
var version = "dev"

func main() { os.Exit(run(os.Args[1:])) }

func run(arguments []string) int {
	if serve.Wanted(arguments) {
		if err := serve.Plugin(version, arguments); err != nil {
			fmt.Fprintln(os.Stderr, err)
			return 1
		}
		return 0
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	return command.Program{Version: version, Address: provider.Address, Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr}.Run(ctx, arguments)
}
