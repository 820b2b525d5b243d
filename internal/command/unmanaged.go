package command

import (
	"context"
	"slices"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/command/tfstate"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/command/unmanaged"
)

func (p Program) unmanaged(ctx context.Context, arguments []string) int {
	var options unmanaged.Options
	flags := p.flags("unmanaged")
	skipFlag(flags, &options.Skip)
	states := stateFlag(flags, "a state `file`, or - for standard input; give one for each root module")
	flags.BoolVar(&options.BestEffort, "best-effort", false, bestEffortUsage)
	asJSON := flags.Bool("json", false, "print the findings as JSON")
	if code, ok := p.parse(flags, arguments); !ok {
		return code
	}
	if len(*states) == 0 {
		say(p.Stderr, "unmanaged needs -state FILE.\n")
		return misused
	}

	report, err := p.findUnmanaged(ctx, *states, options)
	if err == nil {
		err = writeReport(p.Stdout, *asJSON, report, report.Table())
	}
	if err != nil {
		say(p.Stderr, "Error: %s\n", err)
		return failed
	}
	say(p.Stderr, "%s", report.Summary())
	if len(report.Unmanaged) > 0 {
		return found
	}
	return succeeded
}

func (p Program) findUnmanaged(ctx context.Context, paths []string, options unmanaged.Options) (unmanaged.Report, error) {
	states, err := tfstate.ReadFiles(paths, p.Stdin)
	if err != nil {
		return unmanaged.Report{}, err
	}
	store, err := p.store()
	if err != nil {
		return unmanaged.Report{}, err
	}
	return unmanaged.Find(ctx, store, slices.Concat(states...), options)
}
