package command

import (
	"context"
	"encoding/json"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/preflight"
)

func (p Program) check(ctx context.Context, arguments []string) int {
	var skip []string
	flags := p.flags("check", &skip)
	wait := flags.Duration("wait", 0, "keep trying for this `duration`, such as 10m, while waiting may help")
	asJSON := flags.Bool("json", false, "print the findings as JSON")
	if code, ok := p.parse(flags, arguments); !ok {
		return code
	}
	if *wait < 0 {
		say(p.Stderr, "-wait must not be negative.\n")
		return misused
	}

	var report preflight.Report
	switch store, err := p.store(); {
	case err != nil:
		report = preflight.BadSettings(err)
	case *wait > 0:
		var said preflight.Finding
		report = preflight.Wait(ctx, store, skip, *wait, func(finding preflight.Finding) {
			if finding != said {
				said = finding
				say(p.Stderr, "waiting for %s: %s\n", finding.Step, finding.Detail)
			}
		})
	default:
		report = preflight.Once(ctx, store, skip)
	}

	if *asJSON {
		encoder := json.NewEncoder(p.Stdout)
		encoder.SetIndent("", "  ")
		if encoder.Encode(report) != nil {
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
