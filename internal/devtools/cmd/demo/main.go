// Command demo applies examples/demo to the emulator and follows an outage to a person. It fails at the first
// unexpected result. `make demo` runs it from the module's folder.
//
// It is not a shell script because bash can skip its clean-up when Ctrl-C meets the start of a pipeline.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/devtools/playground"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/emulator"
)

const (
	exitInterrupted = 130
	// A signal to the process group can end a command before this process has heard of it.
	signalDelay = time.Second
)

func main() {
	if len(os.Args) != 3 {
		fmt.Fprintln(os.Stderr, "usage: demo CLI PROVIDER")
		os.Exit(2)
	}
	// Never released, so that a second Ctrl-C cannot cut the clean-up short.
	ctx, _ := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	// Makes a closed pipe, as in `make demo | head`, an error instead of the end of the process.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)

	err := run(ctx, os.Args[1], os.Args[2])
	if err == nil {
		return
	}
	select {
	case <-ctx.Done():
		fmt.Fprintln(os.Stderr, "\nThe demo was interrupted.")
		os.Exit(exitInterrupted)
	case <-time.After(signalDelay):
		fmt.Fprintln(os.Stderr, "\nThe demo failed:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, cli, binary string) (err error) {
	server, err := playground.Start(emulator.Options{SkipContractCheck: true})
	if err != nil {
		return err
	}
	defer server.Close()

	scratch, err := os.MkdirTemp("", "serviceradar-demo")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(scratch)) }()

	t, err := newTour(server, scratch, cli, binary)
	if err != nil {
		return err
	}
	return t.take(ctx)
}
