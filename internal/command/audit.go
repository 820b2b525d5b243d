package command

import (
	"context"
	"slices"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/command/audit"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/command/tfstate"
)

func (p Program) audit(ctx context.Context, arguments []string) int {
	flags := p.flags("audit")
	states := stateFlag(flags, "let only the objects of this state `file` decide the exit code; repeatable, and - is standard input")
	asJSON := flags.Bool("json", false, "print the report as JSON")
	if code, ok := p.parse(flags, arguments); !ok {
		return code
	}
	report, err := p.runAudit(ctx, *states)
	if err == nil {
		err = writeReport(p.Stdout, *asJSON, report, report.Text())
	}
	if err != nil {
		say(p.Stderr, "Error: %s\n", err)
		return failed
	}
	say(p.Stderr, "%s", report.Summary())
	if report.Gaps > 0 {
		return found
	}
	return succeeded
}

func (p Program) runAudit(ctx context.Context, paths []string) (audit.Report, error) {
	states, err := tfstate.ReadFiles(paths, p.Stdin)
	if err != nil {
		return audit.Report{}, err
	}
	store, err := p.store()
	if err != nil {
		return audit.Report{}, err
	}
	return audit.Run(ctx, store, slices.Concat(states...))
}
