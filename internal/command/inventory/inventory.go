// Package inventory reads everything on a server that a configuration could own, one kind at a time.
package inventory

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"unicode"

	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/families"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/client"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/remote"
)

// Options say what to read, and how errors speak of the command.
type Options struct {
	Skip []string // families to leave out, by their plural names
	// RowsOnly takes a list's rows as they come, and saves the read of each object that would complete them.
	RowsOnly bool
	// BestEffort takes what can be found of a list that cannot be proved whole, which is otherwise an error.
	BestEffort bool
	// WithoutDestroyed leaves out what a destroy leaves behind.
	WithoutDestroyed bool
	Outcome          string // starts each error, as in "nothing was written"
	Verb             string // what the command does to objects, as in "export"
}

// Kind is what the server holds of one family.
type Kind struct {
	Family         *family.Family
	Rows           []family.Record // the objects that a configuration can own
	OwnedElsewhere []family.Record // the others
	AtDefaults     bool            // the family is a singleton that nobody has set
	Omitted        string          // why the family was not read; empty if it was
	Unproved       []string        // after a best effort, sentences on where objects may be missing
}

// Read hands each family to take, in order. After an error, what take was given is not the whole server.
func Read(ctx context.Context, store *remote.Store, options Options, take func(Kind) error) error {
	var forbidden []string
	var reasons string
	for _, f := range families.All {
		kind, err := readKind(ctx, store, f, options)
		if err == nil {
			err = take(kind)
		}
		_, capped := errors.AsType[*remote.CapError](err)
		switch refusal := client.AsError(err); {
		case refusal.Status == http.StatusForbidden && refusal.Native:
			forbidden = append(forbidden, f.GroupName())
			reasons += fmt.Sprintf("\n  %s: %s", f.GroupName(), refusal.Remedy)
		case tokenIgnored(ctx, store, f, err):
			forbidden = append(forbidden, f.GroupName())
			reasons += fmt.Sprintf("\n  %s: %s", f.GroupName(), remote.TokenIgnored)
		case capped:
			return fmt.Errorf("%s. %w Or add -skip %s, and adopt those in parts with `terraform query`",
				options.Outcome, err, options.skipping(f.GroupName()))
		case err != nil:
			return fmt.Errorf("%s, because %s could not be read: %w", options.Outcome, f.GroupName(), err)
		}
	}
	if len(forbidden) > 0 {
		return fmt.Errorf("%s, because the credential may not read:%s\nTo %s the rest, add -skip %s",
			options.Outcome, reasons, options.Verb, options.skipping(forbidden...))
	}
	return nil
}

// skipping is the value of -skip with more families added.
func (o Options) skipping(more ...string) string {
	return strings.Join(slices.Concat(o.Skip, more), ",")
}

// tokenIgnored reports a 401 from a bearer-only family, to a token that the first family still accepts.
func tokenIgnored(ctx context.Context, store *remote.Store, f *family.Family, err error) bool {
	return client.AsError(err).Status == http.StatusUnauthorized && f.BearerOnly && store.Probe(ctx, families.All[0]) == nil
}

func readKind(ctx context.Context, store *remote.Store, f *family.Family, options Options) (Kind, error) {
	kind := Kind{Family: f}
	switch {
	case slices.Contains(options.Skip, f.GroupName()):
		kind.Omitted = "skipped as asked"
	case f.List == nil && f.Key != "":
		kind.Omitted = "the API cannot list them; import each by its " + f.Key
	case store.Reaches(f) != nil:
		kind.Omitted = "an API key cannot read them; use client credentials or a token"
	}
	if kind.Omitted != "" {
		return kind, nil
	}
	var all []family.Record
	var err error
	if options.BestEffort {
		all, kind.Unproved, err = store.ListBestEffort(ctx, f)
	} else {
		all, err = store.ListRows(ctx, f)
	}
	if err == nil && !options.RowsOnly {
		all, err = store.Complete(ctx, f, all)
	}
	for i, sentence := range kind.Unproved {
		kind.Unproved[i] = Printable(sentence)
	}
	switch refusal := client.AsError(err); {
	case f.MayBeMissing && refusal.NotFound():
		kind.Omitted = "the server is too old to have them"
	case err != nil:
		return kind, err
	case f.Key == "" && f.AtDefaults(all[0]):
		kind.AtDefaults = true
	default:
		kind.Rows = slices.DeleteFunc(slices.Clone(all), f.OwnedElsewhere.Owns)
		kind.OwnedElsewhere = slices.DeleteFunc(all, func(row family.Record) bool { return !f.OwnedElsewhere.Owns(row) })
		if options.WithoutDestroyed {
			kind.Rows = slices.DeleteFunc(kind.Rows, func(row family.Record) bool { return leftByDestroy(f, row) })
		}
	}
	return kind, nil
}

// leftByDestroy reports a switched-off object of a family that has no delete. A destroy leaves such an object behind.
func leftByDestroy(f *family.Family, row family.Record) bool {
	return f.Deactivates() && types.BoolValue(false).Equal(row[f.Switch])
}

// Printable keeps the server's text from starting a line or steering a terminal.
func Printable(text string) string {
	return strings.Map(func(c rune) rune {
		if !unicode.IsPrint(c) {
			return unicode.ReplacementChar
		}
		return c
	}, text)
}
