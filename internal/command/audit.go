package command

import (
	"context"
	"io"
	"slices"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/command/audit"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/command/tfstate"
)

// auditReport is the report of either kind of audit.
type auditReport interface {
	Text() string
	Markdown() string
	Summary() string
	HasGaps() bool
}

func (p Program) audit(ctx context.Context, arguments []string) int {
	flags := p.flags("audit")
	states := stateFlag(flags, "let only the objects of this state `file` decide the exit code; repeatable, and - is standard input")
	var plan *string
	flags.Func("plan", "say only what this `file` from 'terraform show -json PLAN' changes; - is standard input", func(path string) error {
		plan = &path
		return nil
	})
	asJSON := flags.Bool("json", false, "print the report as JSON")
	asMarkdown := flags.Bool("markdown", false, "print the report as Markdown")
	all := flags.Bool("all", false, "list what the server or another state owns too, and cut no list short")
	if code, ok := p.parse(flags, arguments); !ok {
		return code
	}
	if *asJSON && *asMarkdown || plan != nil && len(*states) > 0 {
		say(p.Stderr, "Give only one of -json and -markdown, and only one of -plan and -state. A plan holds its own state.\n")
		return misused
	}
	if *all && plan != nil {
		say(p.Stderr, "Give only one of -all and -plan. The audit of a plan leaves nothing out.\n")
		return misused
	}

	var report auditReport
	var err error
	if plan != nil {
		report, err = p.auditPlan(ctx, *plan)
	} else {
		report, err = p.auditServer(ctx, *states, *all)
	}
	if err == nil {
		err = writeAudit(p.Stdout, report, *asJSON, *asMarkdown)
	}
	if err != nil {
		say(p.Stderr, "Error: %s\n", err)
		return failed
	}
	say(p.Stderr, "%s", report.Summary())
	if report.HasGaps() {
		return found
	}
	return succeeded
}

func writeAudit(to io.Writer, report auditReport, asJSON, asMarkdown bool) error {
	render := report.Text
	if asMarkdown {
		render = report.Markdown
	}
	return writeReport(to, asJSON, report, render())
}

func (p Program) auditServer(ctx context.Context, paths []string, all bool) (audit.Report, error) {
	states, err := tfstate.ReadFiles(paths, p.Stdin)
	if err != nil {
		return audit.Report{}, err
	}
	store, err := p.store()
	if err != nil {
		return audit.Report{}, err
	}
	report, err := audit.Run(ctx, store, slices.Concat(states...))
	report.ListsAll = all
	return report, err
}

func (p Program) auditPlan(ctx context.Context, path string) (audit.PlanReport, error) {
	changes, err := tfstate.ReadPlan(path, p.Stdin)
	if err != nil {
		return audit.PlanReport{}, err
	}
	store, err := p.store()
	if err != nil {
		return audit.PlanReport{}, err
	}
	return audit.RunPlan(ctx, store, changes)
}
