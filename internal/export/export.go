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
	"github.com/serviceradar/terraform-provider-serviceradar/internal/remote"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/hooks"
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
	lookups map[*family.Family][]lookup // what each family's objects refer to that no resource manages
	omitted []string                    // a sentence for each family that is not there
}

// lookup is an object that a data source finds.
type lookup struct {
	source *family.Family
	object family.Record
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
	if len(m.declared) > 0 {
		_, _ = fmt.Fprintln(options.Progress, "Give each of those variables the value that ServiceRadar has now, as TF_VAR_NAME. Terraform will hide it in plans, and keep it in state.")
	}
	_, err = fmt.Fprintf(options.Progress, "Wrote %d resources to %s. Run `terraform init` and `terraform plan` there.\n", found.size(), options.Folder)
	return err
}

func read(ctx context.Context, store *remote.Store, options Options) (inventory, error) {
	found := inventory{objects: map[*family.Family][]family.Record{}, lookups: map[*family.Family][]lookup{}}
	var forbidden []string
	var reasons string
	for _, f := range families.All {
		omit := func(why string) {
			found.omitted = append(found.omitted, f.GroupName()+": "+why)
			_, _ = fmt.Fprintf(options.Progress, "%s: not exported: %s\n", f.GroupName(), why)
		}
		if slices.Contains(options.Skip, f.GroupName()) {
			omit("skipped as asked")
			continue
		}
		if f.List == nil && f.Key != "" {
			omit("the API cannot list them; import each by its " + f.Key)
			continue
		}
		if store.Reaches(f) != nil {
			omit("an API key cannot read them; use client credentials or a token")
			continue
		}
		all, err := store.List(ctx, f, nil)
		capped, _ := errors.AsType[*remote.CapError](err)
		switch refusal := client.AsError(err); {
		case f.MayBeMissing && refusal.NotFound():
			omit("the server is too old to have them")
		case f.AddedLater && refusal.Native && refusal.Status == http.StatusForbidden:
			omit("the account may not read them")
		case f.AddedLater && refusal.Status == http.StatusUnauthorized && f.BearerOnly && store.Probe(ctx, families.All[0]) == nil:
			omit("the server takes no token on their routes")
		case refusal.Status == http.StatusForbidden && refusal.Native:
			forbidden = append(forbidden, f.GroupName())
			reasons += fmt.Sprintf("\n  %s: %s", f.GroupName(), refusal.Remedy)
		case refusal.Status == http.StatusUnauthorized && f.BearerOnly && store.Probe(ctx, families.All[0]) == nil:
			forbidden = append(forbidden, f.GroupName())
			reasons += fmt.Sprintf("\n  %s: %s", f.GroupName(), remote.TokenIgnored)
		case capped != nil:
			return found, fmt.Errorf("nothing was written. %w Export takes no filters: add -skip %s, and adopt those in parts with `terraform query`",
				err, strings.Join(slices.Concat(options.Skip, []string{f.GroupName()}), ","))
		case err != nil:
			return found, fmt.Errorf("nothing was written, because %s could not be read: %w", f.GroupName(), err)
		case f.Key == "" && f.AtDefaults(all[0]):
			_, _ = fmt.Fprintf(options.Progress, "%s: at the defaults, so there is nothing to export\n", f.GroupName())
		default:
			if err := found.add(ctx, store, f, all); err != nil {
				return found, fmt.Errorf("nothing was written, because %s could not be read: %w", f.GroupName(), err)
			}
			rows, note := found.objects[f], ""
			if others := len(all) - len(rows); others > 0 {
				note = fmt.Sprintf(", and %d left out that something else owns", others)
			}
			_, _ = fmt.Fprintf(options.Progress, "%s: %d%s\n", f.GroupName(), len(rows), note)
		}
	}
	if len(forbidden) > 0 {
		return found, fmt.Errorf("nothing was written, because the credential may not read:%s\nTo export the rest, add -skip %s", reasons, strings.Join(slices.Concat(options.Skip, forbidden), ","))
	}
	return found, nil
}

// add takes the objects that a configuration can own.
func (found inventory) add(ctx context.Context, store *remote.Store, f *family.Family, rows []family.Record) error {
	for _, row := range rows {
		if f.OwnedElsewhere.Owns(row) {
			continue
		}
		declared, source, object, err := hooks.Of(f).Export(ctx, store, row)
		if err != nil {
			return err
		}
		found.objects[f] = append(found.objects[f], declared)
		if source != nil && !slices.ContainsFunc(found.lookups[f], func(known lookup) bool { return known.object.SameObject(object) }) {
			found.lookups[f] = append(found.lookups[f], lookup{source, object})
		}
	}
	return nil
}

func (found inventory) size() (objects int) {
	for _, rows := range found.objects {
		objects += len(rows)
	}
	return objects
}
