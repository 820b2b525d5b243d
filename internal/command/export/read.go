package export

import (
	"context"
	"fmt"
	"io"
	"slices"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/command/inventory"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/remote"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/hooks"
)

// contents is everything that was read of the server.
type contents struct {
	hooks    hooks.Registry
	objects  map[*family.Family][]family.Record
	lookups  map[*family.Family][]lookup // what each family's objects refer to that no resource manages
	comments map[objectKey]string        // what a hook wants written above an object
	omitted  []string                    // a sentence for each family that is missing or may be incomplete
}

// lookup is an object that a data source finds.
type lookup struct {
	source *family.Family
	object family.Record
}

// reader gathers the contents one family at a time, and reports its progress.
type reader struct {
	contents
	store    *remote.Store
	claims   inventory.Claims
	progress io.Writer
}

func read(ctx context.Context, store *remote.Store, options Options, claims inventory.Claims) (contents, error) {
	r := &reader{
		contents: contents{
			hooks:    hooks.New(),
			objects:  map[*family.Family][]family.Record{},
			lookups:  map[*family.Family][]lookup{},
			comments: map[objectKey]string{},
		},
		store:    store,
		claims:   claims,
		progress: options.Progress,
	}
	reading := inventory.Options{
		Skip:             options.Skip,
		BestEffort:       options.BestEffort,
		WithoutDestroyed: len(options.States) > 0,
		Outcome:          "nothing was written",
		Verb:             "export",
	}
	err := inventory.Read(ctx, store, reading, func(kind inventory.Kind) error { return r.addKind(ctx, kind) })
	return r.contents, err
}

func (r *reader) addKind(ctx context.Context, kind inventory.Kind) error {
	f := kind.Family
	name := f.GroupName()
	if kind.Omitted != "" {
		r.omitted = append(r.omitted, name+": "+kind.Omitted)
		say(r.progress, "%s: not exported: %s\n", name, kind.Omitted)
		return nil
	}
	if kind.AtDefaults {
		say(r.progress, "%s: at the defaults, so there is nothing to export\n", name)
		return nil
	}
	for _, row := range r.withoutSkipped(f, kind.Rows) {
		if err := r.addObject(ctx, f, row); err != nil {
			return err
		}
	}
	note := ""
	if len(kind.OwnedElsewhere) > 0 {
		note = fmt.Sprintf(", and %d left out that something else owns", len(kind.OwnedElsewhere))
	}
	say(r.progress, "%s: %d%s\n", name, len(r.objects[f]), note)
	for _, sentence := range kind.Unproved {
		r.omitted = append(r.omitted, name+", possibly: "+sentence)
		say(r.progress, "%s: may be incomplete: %s\n", name, sentence)
	}
	return nil
}

// withoutSkipped leaves out the objects that the family's hook will not export, and says why. A claimed object stays,
// since others may refer to it.
func (r *reader) withoutSkipped(f *family.Family, rows []family.Record) []family.Record {
	hook, ok := r.hooks[f].(hooks.ExportSkipReason)
	if !ok {
		return rows
	}
	var kept []family.Record
	for _, row := range rows {
		reason := hook.ExportSkipReason(row)
		if reason == "" || r.claims.Has(f, row) {
			kept = append(kept, row)
			continue
		}
		say(r.progress, "%s: %q is not exported: %s.\n", f.GroupName(), f.Title(row), reason)
	}
	return kept
}

// addObject adds an object in the form in which a configuration would declare it.
func (r *reader) addObject(ctx context.Context, f *family.Family, row family.Record) error {
	if r.claims.Has(f, row) {
		r.objects[f] = append(r.objects[f], row) // only referred to, so worth no further request
		return nil
	}
	if err := r.addLookup(ctx, f, row); err != nil {
		return err
	}
	exported, err := hooks.AsExported(ctx, r.hooks[f], r.store, row)
	if err != nil {
		return err
	}
	r.objects[f] = append(r.objects[f], exported)
	if hook, ok := r.hooks[f].(hooks.ExportComment); ok {
		r.comments[keyOf(f, exported)] = hook.ExportComment(ctx, r.store, exported)
	}
	return nil
}

// addLookup adds what an object refers to through a data source, unless another object has added it.
func (r *reader) addLookup(ctx context.Context, f *family.Family, row family.Record) error {
	hook, ok := r.hooks[f].(hooks.ExportLookup)
	if !ok {
		return nil
	}
	source, object, err := hook.ExportLookup(ctx, r.store, row)
	if err != nil || source == nil {
		return err
	}
	if !slices.ContainsFunc(r.lookups[f], func(known lookup) bool { return known.object.SameObject(object) }) {
		r.lookups[f] = append(r.lookups[f], lookup{source: source, object: object})
	}
	return nil
}
