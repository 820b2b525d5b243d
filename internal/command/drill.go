package command

import (
	"bufio"
	"context"
	"errors"
	"os"
	"os/signal"
	"strings"
	"syscall"
	"time"

	"github.com/mattn/go-isatty"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/command/drill"
)

func (p Program) drill(ctx context.Context, arguments []string) int {
	flags := p.flags("drill")
	yes := flags.Bool("yes", false, "page people without asking first")
	timeout := flags.Duration("timeout", 0, "wait this `duration` for all links together, such as 10m; by default each gets 3m")
	asJSON := flags.Bool("json", false, "print the report as JSON")
	slug, code, ok := p.parseWithOperand(flags, arguments, "SLUG")
	if !ok {
		return code
	}
	if *timeout < 0 {
		say(p.Stderr, "-timeout must not be negative.\n")
		return misused
	}

	plan, err := p.prepareDrill(ctx, slug, *timeout)
	if err != nil {
		say(p.Stderr, "Error: nothing was written: %s\n", err)
		return failed
	}
	say(p.Stderr, "%s\n", plan.Announcement())
	if !*yes && !p.confirm(ctx) {
		return misused
	}

	options := drill.Options{
		Timeout:    *timeout,
		OnLink:     func(link drill.Link) { say(p.Stdout, "%s", link.Text()) },
		OnProgress: func(text string) { say(p.Stderr, "%s\n", text) },
	}
	if *asJSON {
		options.OnLink = func(link drill.Link) { say(p.Stderr, "%s", link.Text()) }
	}
	// A closed terminal or pipe must not end the process before it has cleaned up.
	ctx, stop := signal.NotifyContext(ctx, syscall.SIGHUP, syscall.SIGPIPE)
	defer stop()
	report, err := plan.Run(ctx, options)
	if err == nil || *asJSON {
		err = errors.Join(err, writeReport(p.Stdout, *asJSON, report, report.Conclusion()))
	}
	switch {
	case err != nil:
		say(p.Stderr, "%s\nError: %s\n", strings.Join(report.Notes, "\n"), err)
		return failed
	case !report.Held:
		return found
	}
	return succeeded
}

func (p Program) prepareDrill(ctx context.Context, slug string, timeout time.Duration) (*drill.Plan, error) {
	store, err := p.store()
	if err != nil {
		return nil, err
	}
	plan, err := drill.Prepare(ctx, store, slug)
	if err != nil {
		return nil, err
	}
	return plan, plan.CheckTimeout(timeout)
}

// confirm asks on a terminal. Anything but a yes, Ctrl-C included, is a no.
func (p Program) confirm(ctx context.Context) bool {
	if file, isFile := p.Stdin.(*os.File); !isFile || !isatty.IsTerminal(file.Fd()) {
		say(p.Stderr, "Nothing was written. There is no terminal to ask on, so give -yes to page these people.\n")
		return false
	}
	say(p.Stderr, "Page them? [y/N] ")
	answers := make(chan string, 1)
	go func() {
		line, _ := bufio.NewReader(p.Stdin).ReadString('\n') // the end of the input is a no
		answers <- strings.ToLower(strings.TrimSpace(line))
	}()
	select {
	case answer := <-answers:
		if answer == "y" || answer == "yes" {
			return true
		}
	case <-ctx.Done():
	}
	say(p.Stderr, "Nothing was written.\n")
	return false
}
