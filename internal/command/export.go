package command

import (
	"context"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/command/export"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/command/tfstate"
)

func (p Program) export(ctx context.Context, arguments []string) int {
	options := export.Options{Progress: p.Stderr}
	flags := p.flags("export")
	skipFlag(flags, &options.Skip)
	flags.StringVar(&options.Folder, "out", "", "the `folder` to write to; no file in it is overwritten")
	flags.StringVar(&options.Source, "source", p.Address, "the provider's source `address`, if it is installed under another")
	flags.BoolVar(&options.BestEffort, "best-effort", false, bestEffortUsage)
	states := stateFlag(flags, "add to a root in use only what this state `file` lacks; repeatable, and - is standard input")
	if code, ok := p.parse(flags, arguments); !ok {
		return code
	}
	if options.Folder == "" {
		say(p.Stderr, "export needs -out DIR.\n")
		return misused
	}
	if err := p.runExport(ctx, *states, options); err != nil {
		say(p.Stderr, "Error: %s\n", err)
		return failed
	}
	return succeeded
}

func (p Program) runExport(ctx context.Context, statePaths []string, options export.Options) error {
	states, err := tfstate.ReadFiles(statePaths, p.Stdin)
	if err != nil {
		return err
	}
	options.States = states
	store, err := p.store()
	if err != nil {
		return err
	}
	return export.Run(ctx, store, options)
}
