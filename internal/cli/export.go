package cli

import (
	"context"
	"slices"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/export"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/tfstate"
)

func (p Program) export(ctx context.Context, arguments []string) int {
	options := export.Options{Progress: p.Stderr}
	flags := p.flags("export", &options.Skip)
	flags.StringVar(&options.Folder, "out", "", "the `folder` to write to; no file in it is overwritten")
	flags.StringVar(&options.Source, "source", p.Address, "the provider's source `address`, if it is installed under another")
	flags.BoolVar(&options.BestEffort, "best-effort", false, bestEffortUsage)
	var states []string
	flags.Func("state", "add to a root in use only what this state `file` lacks; repeatable, and - is standard input", func(path string) error {
		if !slices.Contains(states, path) {
			states = append(states, path)
		}
		return nil
	})
	if code, ok := p.parse(flags, arguments); !ok {
		return code
	}
	if options.Folder == "" {
		say(p.Stderr, "export needs -out DIR.\n")
		return misused
	}
	for _, path := range states {
		instances, err := tfstate.ReadFiles([]string{path}, p.Stdin)
		if err != nil {
			say(p.Stderr, "Error: %s\n", err)
			return failed
		}
		options.States = append(options.States, instances)
	}
	store, err := p.store()
	if err == nil {
		err = export.Run(ctx, store, options)
	}
	if err != nil {
		say(p.Stderr, "Error: %s\n", err)
		return failed
	}
	return succeeded
}
