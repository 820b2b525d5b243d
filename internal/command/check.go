package command

import (
	"context"
	"time"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/preflight"
)

func (p Program) check(ctx context.Context, arguments []string) int {
	var skip []string
	flags := p.flags("check")
	skipFlag(flags, &skip)
	wait := flags.Duration("wait", 0, "keep trying for this `duration`, such as 10m, while waiting may help")
	asJSON := flags.Bool("json", false, "print the findings as JSON")
	if code, ok := p.parse(flags, arguments); !ok {
		return code
	}
	if *wait < 0 {
		say(p.Stderr, "-wait must not be negative.\n")
		return misused
	}

	report := p.runCheck(ctx, skip, *wait)
	if *asJSON {
		if err := writeJSON(p.Stdout, report); err != nil {
			return failed
		}
	} else {
		say(p.Stdout, "%s", report)
	}
	if !report.OK {
		return failed
	}
	return succeeded
}

func (p Program) runCheck(ctx context.Context, skip []string, wait time.Duration) preflight.Report {
	store, err := p.store()
	if err != nil {
		return preflight.BadSettings(err)
	}
	if wait == 0 {
		return preflight.Once(ctx, store, skip)
	}
	var lastPrinted preflight.Finding
	return preflight.Wait(ctx, store, skip, wait, func(finding preflight.Finding) {
		if finding != lastPrinted {
			lastPrinted = finding
			say(p.Stderr, "waiting for %s: %s\n", finding.Step, finding.Detail)
		}
	})
}
