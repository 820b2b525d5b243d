// Command terraform-provider-serviceradar serves the provider to Terraform, or runs a subcommand.
package main

//go:generate go tool oapi-codegen -config openapi/oapi-codegen.yaml openapi/serviceradar.yaml
//go:generate go run ./internal/cmd/generate
//go:generate go tool tfplugingen-framework generate resources --input gen/provider_code_spec.json --output gen/resources --package resources
//go:generate go tool tfplugingen-framework generate data-sources --input gen/provider_code_spec.json --output gen/datasources --package datasources

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"syscall"
	"time"

	framework "github.com/hashicorp/terraform-plugin-framework/provider"
	"github.com/hashicorp/terraform-plugin-framework/providerserver"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/cli"
	"github.com/serviceradar/terraform-provider-serviceradar/provider"
)

// version is stamped by the build.
var version = "dev"

func main() {
	debug := len(os.Args) == 2 && os.Args[1] == "-debug"
	startedByTerraform := len(os.Args) == 1 && os.Getenv("TF_PLUGIN_MAGIC_COOKIE") != ""
	if !debug && !startedByTerraform {
		os.Exit(runCommand())
	}
	outliveSIGTERM()
	serve := func() framework.Provider { return &provider.Provider{Version: version} }
	if err := providerserver.Serve(context.Background(), serve, providerserver.ServeOpts{Address: provider.Address, Debug: debug}); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func runCommand() int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	return cli.Program{Version: version, Address: provider.Address, Stdout: os.Stdout, Stderr: os.Stderr}.Run(ctx, os.Args[1:])
}

// outliveSIGTERM lets a write in flight be recorded when a CI runner signals the whole process group. Terraform gets
// the signal too and stops the plugin in good order; the timer is for a Terraform that has been killed meanwhile.
func outliveSIGTERM() {
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, syscall.SIGTERM)
	go func() {
		<-signals
		time.Sleep(time.Minute)
		os.Exit(1)
	}()
}
