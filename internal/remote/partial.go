package remote

import (
	"context"
	"errors"

	"github.com/hashicorp/terraform-plugin-framework/attr"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
)

// isWhole reports whether a list's row says all that a read would. known is what state holds of the object, or nil.
func isWhole(f *family.Family, row, known family.Record) bool {
	partial := f.PartialRows
	if partial == nil {
		return true
	}
	return len(partial.UnlessEmpty) > 0 && allEmpty(row, partial.UnlessEmpty) && allEmpty(known, partial.Lacks)
}

func allEmpty(values family.Record, names []string) bool {
	for _, name := range names {
		if !isEmpty(values[name]) {
			return false
		}
	}
	return true
}

func isEmpty(value attr.Value) bool {
	if family.Null(value) {
		return true
	}
	collection, isCollection := value.(interface{ Elements() []attr.Value })
	return isCollection && len(collection.Elements()) == 0
}

// Complete replaces partial rows with reads of their own, and drops those that were deleted meanwhile.
func (s *Store) Complete(ctx context.Context, f *family.Family, rows []family.Record) ([]family.Record, error) {
	whole := rows[:0]
	for _, row := range rows {
		if isWhole(f, row, nil) {
			whole = append(whole, row)
			continue
		}
		object, err := s.Get(ctx, f, row)
		if errors.Is(err, ErrAbsent) {
			continue
		}
		if err != nil {
			return nil, err
		}
		whole = append(whole, object)
	}
	return whole, nil
}

// ListWhole is List without its trust in rows that seem whole: what rows lack can outlive the attribute that hints at
// it, as a check's binding outlives its slot. An object that proves to hold nothing of the kind is read once in a run.
func (s *Store) ListWhole(ctx context.Context, f *family.Family) ([]family.Record, error) {
	rows, err := s.List(ctx, f, nil)
	if err != nil || f.PartialRows == nil {
		return rows, err
	}
	for i, row := range rows {
		if !isWhole(f, row, nil) {
			continue // List has read it
		}
		key := Key{Name: "the " + f.Noun + " " + row.Text(family.ID), RateLimited: isRateLimited(f)}
		object, err := Shared(ctx, s, key, func(ctx context.Context) (family.Record, error) { return s.Get(ctx, f, row) })
		if err == nil && !isWhole(f, row, object) {
			object, err = s.Get(ctx, f, row) // the run's first read may be out of date
		}
		if errors.Is(err, ErrAbsent) {
			continue
		}
		if err != nil {
			return rows, err
		}
		rows[i] = object
	}
	return rows, nil
}
