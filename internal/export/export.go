// Package export writes a root module that imports everything a server holds. It only reads the server.
package export

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/families"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/client"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/hooks"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/remote"
)

// Options say where and what to export.
type Options struct {
	Folder   string
	Source   string   // the provider's source address
	Skip     []string // families to leave out, by their plural names
	Progress io.Writer
}

// inventory is everything that was read.
type inventory struct {
	objects map[*family.Family][]family.Record
	omitted []string // a sentence for each family that is not there
}

// Run reads everything first, and writes only if that succeeded.
func Run(ctx context.Context, store *remote.Store, options Options) error {
	if err := refuseExisting(options.Folder); err != nil {
		return err
	}
	found, err := read(ctx, store, options)
	if err != nil {
		return err
	}
	m := newModule(found, options.Progress)
	if err := writeAll(options.Folder, m.files(store.Client.Endpoint(), options.Source)); err != nil {
		return err
	}
	_, err = fmt.Fprintf(options.Progress, "Wrote %d resources to %s. Run `terraform init` and `terraform plan` there.\n", len(m.addresses), options.Folder)
	return err
}

func read(ctx context.Context, store *remote.Store, options Options) (inventory, error) {
	found := inventory{objects: map[*family.Family][]family.Record{}}
	var forbidden []string
	var reasons string
	for _, f := range families.All {
		omit := func(why string) {
			found.omitted = append(found.omitted, f.Plural+": "+why)
			_, _ = fmt.Fprintf(options.Progress, "%s: not exported: %s\n", f.Plural, why)
		}
		if slices.Contains(options.Skip, f.Plural) {
			omit("skipped as asked")
			continue
		}
		if store.Reaches(f) != nil {
			omit("an API key cannot read them; use client credentials or a token")
			continue
		}
		rows, others, err := declarable(ctx, store, f)
		switch refusal := client.AsError(err); {
		case f.Recent && refusal.NotFound():
			omit("the server is too old to have them")
		case refusal.Status == http.StatusForbidden && refusal.Native:
			forbidden = append(forbidden, f.Plural)
			reasons += fmt.Sprintf("\n  %s: %s", f.Plural, refusal.Remedy)
		case err != nil:
			return found, fmt.Errorf("nothing was written, because %s could not be read (-skip leaves them out): %w", f.Plural, err)
		default:
			found.objects[f] = rows
			note := ""
			if others > 0 {
				note = fmt.Sprintf(", and %d left out that something else owns", others)
			}
			_, _ = fmt.Fprintf(options.Progress, "%s: %d%s\n", f.Plural, len(rows), note)
		}
	}
	if len(forbidden) > 0 {
		return found, fmt.Errorf("nothing was written, because the credential may not read:%s\nTo export the rest, add -skip %s", reasons, strings.Join(slices.Concat(options.Skip, forbidden), ","))
	}
	return found, nil
}

// declarable returns the objects that a configuration can own, and how many others there are.
func declarable(ctx context.Context, store *remote.Store, f *family.Family) (rows []family.Record, others int, err error) {
	all, err := store.List(ctx, f, nil)
	if err != nil {
		return nil, 0, err
	}
	for _, row := range all {
		if f.Foreign.Owns(row) {
			continue
		}
		if row, err = hooks.Declared(ctx, store, f, row); err != nil {
			// Not wrapped: a 404 here is about one object, and does not mean that the route is missing.
			return nil, 0, errors.New(err.Error())
		}
		rows = append(rows, row)
	}
	return rows, len(all) - len(rows), nil
}
