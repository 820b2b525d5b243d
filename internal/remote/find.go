package remote

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
)

// MatchError says that a search found no object, or several.
type MatchError struct {
	Family     *family.Family
	Wanted     family.Record
	Candidates []family.Record
}

func (e *MatchError) Error() string {
	f := e.Family
	if len(e.Candidates) == 0 {
		return fmt.Sprintf("No %s has %s. Letter case counts.", f.Noun, describe(e.Wanted, append([]string{family.ID}, f.FindBy...)))
	}
	others := slices.DeleteFunc(slices.Clone(f.FindBy), e.Wanted.Has)
	var text strings.Builder
	fmt.Fprintf(&text, "%d objects have %s:\n", len(e.Candidates), describe(e.Wanted, f.FindBy))
	for _, candidate := range e.Candidates {
		fmt.Fprintf(&text, "\n  %s  %s", candidate.Text(family.ID), describe(candidate, others))
	}
	text.WriteString("\n\nUse one of these UUIDs.")
	if len(others) > 0 {
		text.WriteString(" A data source can also be narrowed by " + strings.Join(others, ", ") + ".")
	}
	return text.String()
}

func describe(values family.Record, names []string) string {
	var parts []string
	for _, name := range names {
		if family.Known(values[name]) {
			parts = append(parts, name+" = "+values[name].String())
		}
	}
	return strings.Join(parts, ", ")
}

// Find returns the one object that has the wanted values, or a *MatchError. The look-ups of a run share listings.
func (s *Store) Find(ctx context.Context, f *family.Family, wanted family.Record) (family.Record, error) {
	rows, err := s.lookUp(ctx, f, wanted)
	if err != nil {
		return nil, err
	}
	rows, err = s.Complete(ctx, f, rows)
	if err != nil {
		return nil, err
	}
	if len(rows) != 1 {
		return nil, &MatchError{Family: f, Wanted: wanted, Candidates: rows}
	}
	return rows[0], nil
}

// HoldersFromListing is Holders for a caller that can do with the keys as they were when the run first listed them. Where
// the server cannot filter by them, one listing answers all callers, and shared says that it showed no holder.
func (s *Store) HoldersFromListing(
	ctx context.Context, f *family.Family, values family.Record, fresh bool,
) (holders []family.Record, shared bool, err error) {
	if !fresh && !canFilterByUniqueKey(f) {
		l := s.firstListing(ctx, f)
		whole, _, err := l.proveOnce(ctx, nil, false)
		if err != nil {
			return nil, true, err
		}
		if whole && !l.hasHolder(values) {
			return nil, true, nil
		}
	}
	holders, err = s.Holders(ctx, f, values)
	return holders, false, err
}

func canFilterByUniqueKey(f *family.Family) bool {
	return slices.ContainsFunc(slices.Concat(f.Unique...), func(name string) bool { return slices.Contains(f.Filters, name) })
}

// hasHolder reports a row that shares a unique key with the given values.
func (l *listing) hasHolder(values family.Record) bool {
	for _, key := range l.family.Unique {
		wanted := l.family.Sendable(values, key)
		if len(wanted) == len(key) && len(l.rowsWith(wanted, nil)) > 0 {
			return true
		}
	}
	return false
}

// Holders returns the objects that share a unique key with the given values.
func (s *Store) Holders(ctx context.Context, f *family.Family, values family.Record) ([]family.Record, error) {
	var holders []family.Record
	for _, key := range f.Unique {
		wanted := f.Sendable(values, key)
		if len(wanted) < len(key) {
			continue
		}
		rows, err := s.List(ctx, f, wanted)
		if err != nil {
			return nil, err
		}
		for _, row := range rows {
			if !slices.ContainsFunc(holders, row.SameObject) {
				holders = append(holders, row)
			}
		}
	}
	return holders, nil
}
