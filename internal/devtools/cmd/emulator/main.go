// Command emulator serves ServiceRadar's API from memory, for trying the provider without a server. It prints
// each page that its channels are sent.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/devtools/playground"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/emulator"
)

const welcome = `
The emulator is running. Its agents reach loopback addresses, a small shop at
` + playground.ShopHost + `, and two lab devices. A check of any other host is down.
Each page that a channel is sent appears below. Ctrl-C stops it.

`

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := run(ctx, os.Args[1:], os.Stdout, os.Stderr)
	stop()
	if err != nil && !errors.Is(err, flag.ErrHelp) {
		fmt.Fprintln(os.Stderr, "emulator:", err)
		os.Exit(1)
	}
}

// run serves until the context ends.
func run(ctx context.Context, arguments []string, stdout, stderr io.Writer) error {
	options := emulator.Options{
		Jobs:              time.Second,
		Checks:            time.Second,
		ProbeInterval:     30 * time.Second,
		SkipContractCheck: true,
		SkipRequestLog:    true,
	}
	flags := flag.NewFlagSet("emulator", flag.ContinueOnError)
	flags.SetOutput(stderr)
	flags.StringVar(&options.Address, "address", "127.0.0.1:8743", "loopback `address` to listen on; port 0 picks a free one")
	flags.DurationVar(&options.Latency, "latency", 0, "delay for every request")
	flags.DurationVar(&options.Grant, "grant", emulator.DefaultGrant, "how long a health probe keeps a controller's secret in use")
	flags.DurationVar(&options.AgentPoll, "agent-poll", 2*time.Second, "how often the agent fetches the checks; a real one takes 5m")
	envFile := flags.String("env-file", "", "`file` to write the export lines to, once listening")
	if err := flags.Parse(arguments); err != nil {
		return err
	}
	if flags.NArg() > 0 {
		return fmt.Errorf("unexpected argument %q", flags.Arg(0))
	}
	if options.Grant <= 0 || options.AgentPoll <= 0 {
		return errors.New("-grant and -agent-poll must be above zero")
	}

	server, err := playground.Start(options)
	if err != nil {
		return err
	}
	defer server.Close()

	script := exports(server)
	if *envFile != "" {
		if err := writeAtomically(*envFile, script); err != nil {
			return fmt.Errorf("writing %s: %w", *envFile, err)
		}
	}
	if _, err := io.WriteString(stdout, script); err != nil {
		return fmt.Errorf("printing the environment: %w", err)
	}
	if _, err := io.WriteString(stderr, welcome); err != nil {
		return fmt.Errorf("printing the welcome: %w", err)
	}
	return server.PrintPages(ctx, stdout)
}
