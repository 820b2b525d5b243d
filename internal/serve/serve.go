// Package serve runs the provider as Terraform's plugin process.
package serve

import (
	"context"
	"os"
	"os/signal"
	"runtime/debug"
	"syscall"
	"time"

	framework "github.com/hashicorp/terraform-plugin-framework/provider"
	"github.com/hashicorp/terraform-plugin-framework/providerserver"

	"github.com/serviceradar/terraform-provider-serviceradar/provider"
)

// Wanted reports whether Terraform started this process, or a developer asked for a debug server.
func Wanted(arguments []string) bool {
	return debugging(arguments) || len(arguments) == 0 && os.Getenv("TF_PLUGIN_MAGIC_COOKIE") != ""
}

func debugging(arguments []string) bool { return len(arguments) == 1 && arguments[0] == "-debug" }

// Plugin serves until Terraform is done.
func Plugin(version string, arguments []string) error {
	outliveSIGTERM()
	silenceUnreadLogs()
	if os.Getenv("GOGC") == "" {
		// The framework makes much garbage and keeps little, so the default collects hundreds of times in a plan.
		debug.SetGCPercent(300)
	}
	if os.Getenv("GOMEMLIMIT") == "" {
		debug.SetMemoryLimit(150 << 20) // a soft limit: near it, the collector goes back to working hard
	}
	return providerserver.Serve(context.Background(), func() framework.Provider { return &provider.Provider{Version: version} },
		providerserver.ServeOpts{Address: provider.Address, Debug: debugging(arguments)})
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

// silenceUnreadLogs stops the SDK from writing a trace of every attribute, which it does by default, and which
// Terraform parses and then throws away unless a log was asked for.
func silenceUnreadLogs() {
	for _, name := range []string{"TF_LOG", "TF_LOG_PROVIDER", "TF_LOG_PATH", "TF_LOG_SDK", "TF_LOG_SDK_PROTO", "TF_LOG_SDK_FRAMEWORK"} {
		if os.Getenv(name) != "" {
			return
		}
	}
	for _, name := range []string{"TF_LOG_SDK", "TF_LOG_SDK_PROTO", "TF_LOG_SDK_FRAMEWORK"} {
		_ = os.Setenv(name, "error") // without it the provider is only slower
	}
}
