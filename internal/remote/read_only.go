package remote

import (
	"context"
	"slices"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
)

// ListReadOnly lists a read-only family with one request, in the server's order. At the server's cap, the rows that
// did come are returned beside a *CapError.
func (s *Store) ListReadOnly(ctx context.Context, f *family.Family, filters family.Record) ([]family.Record, error) {
	return s.listReadOnly(ctx, f, filters, policy{})
}

// ListUnverified is ListReadOnly for a caller inside client.Client.Verified, which proves the token once for several reads.
func (s *Store) ListUnverified(ctx context.Context, f *family.Family) ([]family.Record, error) {
	return s.listReadOnly(ctx, f, nil, policy{callerVerifies: true})
}

func (s *Store) listReadOnly(ctx context.Context, f *family.Family, filters family.Record, how policy) ([]family.Record, error) {
	page, err := s.page(ctx, f, family.Call{Values: filters, Limit: f.ListCap}, how)
	if err != nil {
		return nil, err
	}
	if !reachesCap(f, page) {
		return page.Rows, nil
	}
	// The advice names only the filters that both of the family's data sources take.
	var unused []string
	for _, name := range f.FindBy {
		if slices.Contains(f.Filters, name) && !filters.Has(name) {
			unused = append(unused, name)
		}
	}
	return page.Rows, &CapError{What: pluralNoun(f), Cap: f.ListCap, Filters: unused, Seen: page.Rows}
}
