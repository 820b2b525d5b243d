// Package export writes a root module that imports everything a server holds. It only reads the server.
package export

import (
	"context"
	"fmt"
	"io"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/command/inventory"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/command/tfstate"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/remote"
)

// Options say where and what to export.
type Options struct {
	Folder   string
	Source   string   // the provider's source address
	Skip     []string // families to leave out, by their plural names
	Progress io.Writer
	// BestEffort exports what can be found of a list that cannot be proved whole.
	BestEffort bool
	// States, if there are any, make export add to a root in use, and only the objects that none of them holds.
	States [][]tfstate.Instance
}

// Run reads everything first, and writes only if that succeeded.
func Run(ctx context.Context, store *remote.Store, options Options) error {
	into, claims, err := destination(options)
	if err != nil {
		return err
	}
	found, err := read(ctx, store, options, claims)
	if err != nil {
		return err
	}
	progress := options.Progress
	m := newModule(found, into, claims, progress)
	files := m.files(store.Client.Endpoint(), options.Source)
	if len(options.States) > 0 && m.resourceCount == 0 {
		_, err = fmt.Fprintln(progress, "Nothing was written: a state or an import block already has each of those objects.")
		return err
	}
	if err := writeAll(options.Folder, files); err != nil {
		return err
	}
	if into.hasSettings && !into.requiresProvider {
		say(progress, "Add serviceradar = { source = %q } to the root's required_providers.\n", options.Source)
	}
	if m.variableCount > 0 {
		say(progress, "Give each of those variables the value that ServiceRadar has now, as TF_VAR_NAME. "+
			"Terraform will hide it in plans, and keep it in state.\n")
	}
	_, err = fmt.Fprintf(progress, "Wrote %d resources to %s. Run `terraform init` and `terraform plan` there.\n",
		m.resourceCount, options.Folder)
	return err
}

// say prints a line of progress. An export goes on if that fails.
func say(progress io.Writer, format string, args ...any) {
	_, _ = fmt.Fprintf(progress, format, args...)
}

// destination looks at the folder and the states, before the server is read.
func destination(options Options) (*root, inventory.Claims, error) {
	if len(options.States) == 0 {
		return emptyRoot(), nil, refuseExisting(options.Folder)
	}
	into, err := readRoot(options.Folder)
	if err != nil {
		return nil, nil, err
	}
	claims, err := into.adopt(options.States, options.Progress)
	return into, claims, err
}
