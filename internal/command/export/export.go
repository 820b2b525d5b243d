// Package export writes a root module that imports everything a server holds. It only reads the server.
package export

import (
	"context"
	"fmt"
	"io"
	"slices"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/command/inventory"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/command/tfstate"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/remote"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/hooks"
)

// Options say where and what to export.
type Options struct {
	Folder   string
	Source   string   // the provider's source address
	Skip     []string // families to leave out, by their plural names
	Progress io.Writer
	// BestEffort exports what can be found of a list that cannot be proved whole.
	BestEffort bool
	// States, if there are any, make this an addition to a root in use: of the objects that none of them holds.
	States [][]tfstate.Instance
}

// contents is everything that was read.
type contents struct {
	hooks   hooks.Registry
	objects map[*family.Family][]family.Record
	lookups map[*family.Family][]lookup // what each family's objects refer to that no resource manages
	remarks map[objectKey]string
	omitted []string // a sentence for each family that is not there
}

// lookup is an object that a data source finds.
type lookup struct {
	source *family.Family
	object family.Record
}

// Run reads everything first, and writes only if that succeeded.
func Run(ctx context.Context, store *remote.Store, options Options) error {
	into, held, err := destination(options)
	if err != nil {
		return err
	}
	found, err := read(ctx, store, options, held)
	if err != nil {
		return err
	}
	m := newModule(found, into, held, options.Progress)
	files := m.files(store.Client.Endpoint(), options.Source)
	if len(options.States) > 0 && m.resources == 0 {
		_, err = fmt.Fprintln(options.Progress, "Nothing was written: a state or an import block already has each of those objects.")
		return err
	}
	if err := writeAll(options.Folder, files); err != nil {
		return err
	}
	if into.hasSettings && !into.requiresProvider {
		_, _ = fmt.Fprintf(options.Progress, "Add serviceradar = { source = %q } to the root's required_providers.\n", options.Source)
	}
	if m.secrets > 0 {
		_, _ = fmt.Fprintln(options.Progress, "Give each of those variables the value that ServiceRadar has now, as TF_VAR_NAME. Terraform will hide it in plans, and keep it in state.")
	}
	_, err = fmt.Fprintf(options.Progress, "Wrote %d resources to %s. Run `terraform init` and `terraform plan` there.\n", m.resources, options.Folder)
	return err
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
	held, err := into.adopt(options.States, options.Progress)
	return into, held, err
}

func read(ctx context.Context, store *remote.Store, options Options, held inventory.Claims) (contents, error) {
	found := contents{hooks: hooks.New(), objects: map[*family.Family][]family.Record{}, lookups: map[*family.Family][]lookup{}, remarks: map[objectKey]string{}}
	reading := inventory.Options{
		Skip: options.Skip, BestEffort: options.BestEffort, WithoutDestroyed: len(options.States) > 0,
		Outcome: "nothing was written", Verb: "export",
	}
	err := inventory.Read(ctx, store, reading, func(kind inventory.Kind) error {
		name := kind.Family.GroupName()
		switch {
		case kind.Omitted != "":
			found.omitted = append(found.omitted, name+": "+kind.Omitted)
			_, _ = fmt.Fprintf(options.Progress, "%s: not exported: %s\n", name, kind.Omitted)
		case kind.AtDefaults:
			_, _ = fmt.Fprintf(options.Progress, "%s: at the defaults, so there is nothing to export\n", name)
		default:
			kind.Rows = slices.DeleteFunc(kind.Rows, func(row family.Record) bool {
				why := ""
				if h, ok := found.hooks[kind.Family].(hooks.ExportSkipReason); ok {
					why = h.ExportSkipReason(row)
				}
				if _, isHeld := held.Find(kind.Family, row); why == "" || isHeld {
					return false
				}
				_, _ = fmt.Fprintf(options.Progress, "%s: %q is not exported: %s.\n", name, kind.Family.Title(row), why)
				return true
			})
			if err := found.add(ctx, store, kind.Family, kind.Rows, held); err != nil {
				return err
			}
			note := ""
			if len(kind.OwnedElsewhere) > 0 {
				note = fmt.Sprintf(", and %d left out that something else owns", len(kind.OwnedElsewhere))
			}
			_, _ = fmt.Fprintf(options.Progress, "%s: %d%s\n", name, len(found.objects[kind.Family]), note)
			for _, sentence := range kind.Unproved {
				found.omitted = append(found.omitted, name+", possibly: "+sentence)
				_, _ = fmt.Fprintf(options.Progress, "%s: may be incomplete: %s\n", name, sentence)
			}
		}
		return nil
	})
	return found, err
}

// add takes objects as a configuration would declare them.
func (found contents) add(ctx context.Context, store *remote.Store, f *family.Family, rows []family.Record, held inventory.Claims) error {
	for _, row := range rows {
		if _, isHeld := held.Find(f, row); isHeld {
			found.objects[f] = append(found.objects[f], row) // only referred to, so worth no further request
			continue
		}
		var source *family.Family
		var object family.Record
		if h, ok := found.hooks[f].(hooks.ExportLookup); ok {
			var err error
			if source, object, err = h.ExportLookup(ctx, store, row); err != nil {
				return err
			}
		}
		declared, err := hooks.AsExported(ctx, found.hooks[f], store, row)
		if err != nil {
			return err
		}
		found.objects[f] = append(found.objects[f], declared)
		if h, ok := found.hooks[f].(hooks.ExportComment); ok {
			found.remarks[keyOf(f, declared)] = h.ExportComment(ctx, store, declared)
		}
		if source != nil && !slices.ContainsFunc(found.lookups[f], func(known lookup) bool { return known.object.SameObject(object) }) {
			found.lookups[f] = append(found.lookups[f], lookup{source, object})
		}
	}
	return nil
}
