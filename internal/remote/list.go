package remote

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"golang.org/x/text/unicode/norm"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/client"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
)

// page reads one answer of a list, and refuses JSON that is not the collection's.
func (s *Store) page(ctx context.Context, f *family.Family, call family.Call, how policy) (family.Page, error) {
	answer, err := s.exchange(ctx, f, f.List, call, how)
	if err != nil {
		return family.Page{}, err
	}
	objects, next, err := f.SplitPage(answer.Body)
	page := family.Page{Next: next}
	if err != nil {
		return page, undecodable(answer, "the collection", err)
	}
	if page.Next != "" && page.Next == call.After {
		return page, answer.Unexpected(errors.New("its cursor does not advance"))
	}
	if f.NeverEmpty && len(objects) == 0 {
		return page, answer.Unexpected(errors.New("it lacks the fields of the API"))
	}
	for batch := range slices.Chunk(objects, rowsAtOnce) {
		rows, err := s.decodeRows(f, answer, batch)
		if err != nil {
			return page, err
		}
		if gone := s.Gone[f]; gone != nil && !how.keepsGone {
			rows = slices.DeleteFunc(rows, gone)
		}
		for _, row := range rows {
			if how.shrink != nil {
				row = how.shrink(row)
			}
			page.Rows = append(page.Rows, row)
		}
	}
	return page, nil
}

// rowsAtOnce bounds the rows that are held whole before they are shrunk. Checks come in one answer, however many they are.
const rowsAtOnce = 256

func (s *Store) decodeRows(f *family.Family, answer *client.Response, objects []json.RawMessage) ([]family.Record, error) {
	rows, err := f.DecodeRows(objects)
	if err != nil {
		return nil, undecodable(answer, "the collection", err)
	}
	for _, row := range rows {
		if !hasKey(f, row) {
			return nil, answer.Unexpected(errors.New("it lists something without a " + KeyName(f)))
		}
		if name := missingIdentity(f, row); name != "" {
			return nil, answer.Unexpected(fmt.Errorf("the %s %s in it has no %s", f.Noun, f.KeyOf(row), name))
		}
		s.finishDecoding(f, row, "")
	}
	return rows, nil
}

// reachesCap reports a page that the server may have cut short, with no way to ask for the rest.
func reachesCap(f *family.Family, page family.Page) bool {
	return !f.Paged && page.Next == "" && f.ListCap > 0 && int64(len(page.Rows)) >= f.ListCap
}

// TokenIgnored explains a 401 from a bearer-only family to a token that the other families have just accepted.
const TokenIgnored = "The server takes no token on these routes: " +
	"it is an older release, or signs users in through a proxy (passive_proxy)."

// Probe makes the smallest read of a family's collection, once.
func (s *Store) Probe(ctx context.Context, f *family.Family) error {
	if f.List == nil {
		answer, err := s.exchange(ctx, f, f.Read, family.Call{}, policy{retry: client.RetryNever})
		if err != nil {
			return err
		}
		_, err = s.decode(f, answer, "")
		return err
	}
	_, err := s.page(ctx, f, family.Call{Limit: 1}, policy{retry: client.RetryNever})
	return err
}

// List returns every object that has the wanted values, ordered by title and ID. A list that the server cuts
// short is read in parts, and is a *CapError unless those prove it whole.
func (s *Store) List(ctx context.Context, f *family.Family, wanted family.Record) ([]family.Record, error) {
	return s.newListing(f).objects(ctx, wanted)
}

// ListRows is List for a whole family, with the rows as the server lists them. Those may be partial, and Complete would
// take a request for each.
func (s *Store) ListRows(ctx context.Context, f *family.Family) ([]family.Record, error) {
	if f.List == nil {
		return s.List(ctx, f, nil)
	}
	return s.newListing(f).matching(ctx, nil)
}

// ListWithGone reads a family that has no paging, with the rows that Store.Gone hides from every other read.
func (s *Store) ListWithGone(ctx context.Context, f *family.Family) ([]family.Record, error) {
	page, err := s.page(ctx, f, family.Call{}, policy{keepsGone: true})
	return page.Rows, err
}

// ListShared is List for a whole family, from the run's cache.
func (s *Store) ListShared(ctx context.Context, f *family.Family) ([]family.Record, error) {
	key := Key{Name: "the list of " + pluralNoun(f), DroppedBy: []*family.Family{f}, RateLimited: isRateLimited(f)}
	return Shared(ctx, s, key, func(ctx context.Context) ([]family.Record, error) {
		return s.sharedListing(ctx, f).objects(ctx, nil)
	})
}

// ListAtStart is ListShared for a caller that wants the objects as the run first found them, before its own writes.
func (s *Store) ListAtStart(ctx context.Context, f *family.Family) ([]family.Record, error) {
	key := Key{Name: "the first list of " + pluralNoun(f), RateLimited: isRateLimited(f)}
	return Shared(ctx, s, key, func(ctx context.Context) ([]family.Record, error) {
		return s.firstListing(ctx, f).objects(ctx, nil)
	})
}

func isRateLimited(f *family.Family) bool { return f.List != nil && f.List.RateLimited }

// objects returns the whole objects that have the wanted values.
func (l *listing) objects(ctx context.Context, wanted family.Record) ([]family.Record, error) {
	if l.family.List == nil {
		only, err := l.store.Get(ctx, l.family, nil)
		if err != nil {
			return nil, err
		}
		return []family.Record{only}, nil
	}
	rows, err := l.matching(ctx, wanted)
	if err != nil {
		return nil, err
	}
	return l.store.Complete(ctx, l.family, rows)
}

// matching is objects with the rows as the server lists them, which may be partial.
func (l *listing) matching(ctx context.Context, wanted family.Record) ([]family.Record, error) {
	filters := exactFilters(wanted)
	err := l.survey(filters).requireWhole(ctx)
	_, capped := errors.AsType[*CapError](err)
	if capped && len(filters) < len(wanted) {
		// Text with other spellings is then the only filter left to try.
		l = l.store.newListing(l.family)
		err = l.survey(wanted).requireWhole(ctx)
	}
	if err != nil {
		return nil, err
	}
	return l.rowsWith(wanted, nil), nil // the server applies only the filters that it has
}

// exactFilters leaves out text that the server may hold in another spelling, since it compares bytes.
func exactFilters(wanted family.Record) family.Record {
	filters := maps.Clone(wanted)
	maps.DeleteFunc(filters, func(name string, _ attr.Value) bool { return hasOtherSpellings(wanted.Text(name)) })
	return filters
}

// DescribeList is the description of a data source or a list resource that lists some of a family's objects.
func DescribeList(f *family.Family, which string) string {
	text := fmt.Sprintf("Lists the %s %s.", pluralNoun(f), which)
	if f.ListCap > 0 && !f.Paged {
		text += fmt.Sprintf(" The server stops at %d rows, so a longer list is read in parts. "+
			"One that cannot be proved whole is an error, never a short result.", f.ListCap)
	}
	return text + f.Caveats()
}

// hasOtherSpellings reports text with accents, which Terraform composes, or with line ends, which may be CRLF.
func hasOtherSpellings(text string) bool {
	return !norm.NFD.IsNormalString(text) || strings.Contains(text, "\n")
}

// ListsNothing reports whether a family's whole collection is empty, as far as this account can see.
func (s *Store) ListsNothing(ctx context.Context, f *family.Family) (bool, error) {
	page, err := s.page(ctx, f, family.Call{After: oneRow}, policy{})
	return len(page.Rows) == 0, err
}

// CapError says that a list reached the server's cap, past which rows are dropped without notice.
type CapError struct {
	What    string
	Cap     int64
	Filters []string        // those that would narrow it
	Seen    []family.Record // the rows that did come
	// Unproved has a sentence for each part of a family's list that is still in doubt.
	Unproved []string
}

func (e *CapError) Error() string {
	text := fmt.Sprintf("The server lists at most %d %s and has no paging. "+
		"This list reached that cap, so it may be incomplete.", e.Cap, e.What)
	for _, sentence := range e.Unproved {
		text += " " + sentence
	}
	if len(e.Filters) > 0 {
		text += " These filters would narrow it: " + strings.Join(e.Filters, ", ") + "."
	}
	if len(e.Unproved) > 0 {
		text += " With -best-effort, the export and unmanaged commands go on with all that can be found."
	}
	return text
}
