package remote

import (
	"context"
	"errors"
	"slices"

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
	return !slices.ContainsFunc(names, func(name string) bool {
		collection, isCollection := values[name].(interface{ Elements() []attr.Value })
		return !family.Null(values[name]) && (!isCollection || len(collection.Elements()) > 0)
	})
}

// complete replaces partial rows with reads of their own, and drops those that were deleted meanwhile.
func (s *Store) complete(ctx context.Context, f *family.Family, rows []family.Record) ([]family.Record, error) {
	whole := rows[:0]
	for _, row := range rows {
		if !isWhole(f, row, nil) {
			var err error
			if row, err = s.Get(ctx, f, row); errors.Is(err, ErrAbsent) {
				continue
			} else if err != nil {
				return nil, err
			}
		}
		whole = append(whole, row)
	}
	return whole, nil
}
