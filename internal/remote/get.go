package remote

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/client"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
)

// ErrAbsent says that ServiceRadar itself, to a credential that it accepts, has no such object.
var ErrAbsent = errors.New("the object does not exist")

// Get reads an object with a request of its own. known holds its key, and whatever else is known of it.
func (s *Store) Get(ctx context.Context, f *family.Family, known family.Record) (family.Record, error) {
	object, _, err := s.GetWithAnswer(ctx, f, known)
	return object, err
}

// GetWithAnswer is Get for a caller that also wants fields which the family omits.
func (s *Store) GetWithAnswer(ctx context.Context, f *family.Family, known family.Record) (family.Record, *client.Response, error) {
	id := f.KeyOf(known)
	if f.Read == nil {
		rows, err := s.List(ctx, f, family.Record{family.ID: types.StringValue(id)})
		if err != nil {
			return nil, nil, err
		}
		if len(rows) == 0 {
			return nil, nil, ErrAbsent
		}
		return rows[0], nil, nil
	}
	answer, err := s.exchange(ctx, f, f.Read, family.Call{ID: id}, policy{})
	if err != nil {
		return nil, nil, s.ConfirmAbsence(ctx, f, known, err)
	}
	object, err := s.decode(f, answer, id)
	if err == nil && isSuccessor(f, object, known) {
		return nil, nil, ErrAbsent
	}
	return object, answer, err
}

// isSuccessor reports another object under the slug of a known one, which is then gone.
func isSuccessor(f *family.Family, object, known family.Record) bool {
	return f.Key != family.ID && f.Key != "" && family.IsUUID(known.Text(family.ID)) && !object.SameObject(known)
}

// ConfirmAbsence turns a refusal into ErrAbsent when it says that the object is gone and the collection agrees.
// A server without the route gives the very same 404, and so can a proxy. Other errors pass through, and so
// do all errors of a singleton, which cannot be gone, and of a read-only family, which has no state to drop.
func (s *Store) ConfirmAbsence(ctx context.Context, f *family.Family, known family.Record, err error) error {
	refusal := client.AsError(err)
	saysGone := refusal.NotFound() || SaysAbsent(f, refusal)
	if f.List == nil || f.ReadOnly || !saysGone {
		return err
	}
	// The page should be likely to hold the object if that is still there. A filter keeps it small.
	call := family.Call{Values: f.Sendable(known, f.FindBy[:1]), Limit: f.ListCap}
	page, listErr := s.page(ctx, f, call, policy{})
	if listErr != nil {
		return fmt.Errorf("%s\n\nThat does not show that the %s is gone, because its collection does not answer either. "+
			"Check for a replica on an older release. %w", refusal.Reason, f.Noun, listErr)
	}
	stillListed := slices.ContainsFunc(page.Rows, func(row family.Record) bool { return f.KeyOf(row) == f.KeyOf(known) })
	if !stillListed {
		return ErrAbsent
	}
	if !refusal.NotFound() {
		return err // the server gives the same answer to some writes that it finds invalid
	}
	return fmt.Errorf("%s\n\nThe server still lists this %s, so it is not gone. "+
		"Check any proxy or ingress in front of ServiceRadar, and for a replica on an older release", refusal.Reason, f.Noun)
}

// SaysAbsent reports one of the answers, besides 404, that a family gives for an object that does not exist. None of
// them names a field.
func SaysAbsent(f *family.Family, refusal *client.Error) bool {
	namesField := slices.ContainsFunc(refusal.Details, func(d client.Detail) bool { return d.Field != "" })
	if !refusal.Native || namesField {
		return false
	}
	return slices.ContainsFunc(f.Absent, func(answer family.ErrorResponse) bool {
		return refusal.Status == answer.Status && refusal.Says(answer.Says)
	})
}

// NameAbsence words ErrAbsent for a caller to whom it is a failure. Other errors pass through.
func NameAbsence(f *family.Family, known family.Record, err error) error {
	if errors.Is(err, ErrAbsent) {
		return fmt.Errorf("the server has no %s with the ID %s", f.Noun, f.KeyOf(known))
	}
	return err
}
