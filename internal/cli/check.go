package cli

import (
	"context"
	"encoding/json"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/check"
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

	var report check.Report
	switch store, err := p.store(); {
	case err != nil:
		report = check.BadSettings(err)
	case *wait > 0:
		var said check.Finding
		report = check.Wait(ctx, store, skip, *wait, func(finding check.Finding) {
			if finding != said {
				said = finding
				say(p.Stderr, "waiting for %s: %s\n", finding.Step, finding.Detail)
			}
		})
	default:
		report = check.Once(ctx, store, skip)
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
