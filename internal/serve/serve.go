// Package serve runs the provider as Terraform's plugin process.
package serve

import (
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6/tf6server"

	"github.com/serviceradar/terraform-provider-serviceradar/provider"
)

// Wanted reports whether Terraform started this process, or a developer asked for a debug server.
func Wanted(arguments []string) bool {
	startedByTerraform := len(arguments) == 0 && os.Getenv("TF_PLUGIN_MAGIC_COOKIE") != ""
	return startedByTerraform || debugging(arguments)
}

func debugging(arguments []string) bool { return len(arguments) == 1 && arguments[0] == "-debug" }

// Plugin serves until Terraform is done.
func Plugin(version string, arguments []string) error {
	outliveSIGTERM()
	tuneCollector()
	plugin := provider.Server(&provider.Provider{Version: version})
	var options []tf6server.ServeOpt
	if debugging(arguments) {
		options = append(options, tf6server.WithManagedDebug())
	} else if !logWanted() {
		plugin = withoutLogs(plugin)
	}
	return tf6server.Serve(provider.Address, func() tfprotov6.ProviderServer { return plugin }, options...)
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
