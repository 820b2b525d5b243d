package cli

import (
	"context"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/export"
)

func (p Program) export(ctx context.Context, arguments []string) int {
	options := export.Options{Progress: p.Stderr}
	flags := p.flags("export", &options.Skip)
	flags.StringVar(&options.Folder, "out", "", "the `folder` to write to; no file in it is overwritten")
	flags.StringVar(&options.Source, "source", p.Address, "the provider's source `address`, if it is installed under another")
	if code, ok := p.parse(flags, arguments); !ok {
		return code
	}
	if options.Folder == "" {
		say(p.Stderr, "export needs -out DIR.\n")
		return misused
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
