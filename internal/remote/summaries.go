package remote

import (
	"context"
	"sync"

	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
)

// ListSummaries is ListRows for a caller that needs little of each row. It summarizes rows as they are decoded, so that a
// large family is never in memory whole.
func ListSummaries[T any](ctx context.Context, s *Store, f *family.Family, summarize func(family.Record) T) ([]T, error) {
	var mutex sync.Mutex // the parts of a capped list are read at once
	byKey := map[string]T{}
	l := s.newListing(f)
	l.shrink = func(row family.Record) family.Record {
		mutex.Lock()
		defer mutex.Unlock()
		byKey[f.KeyOf(row)] = summarize(row)
		return scalarsOf(row)
	}
	rows, err := l.matching(ctx, nil)
	summaries := make([]T, len(rows))
	for i, row := range rows {
		summaries[i] = byKey[f.KeyOf(row)]
	}
	return summaries, err
}

// scalarsOf keeps what a listing needs to tell rows apart, to order them and to prove itself whole.
func scalarsOf(row family.Record) family.Record {
	scalars := family.Record{}
	for name, value := range row {
		switch value.(type) {
		case types.String, types.Bool, types.Int64:
			scalars[name] = value
		}
	}
	return scalars
}
