package remote

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"golang.org/x/text/unicode/norm"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/client"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
)

func (s *Store) page(ctx context.Context, f *family.Family, call family.Call, retry client.Retry) (family.Page, error) {
	return s.pageBy(ctx, f, call, client.Request{Retry: retry})
}

func (s *Store) pageBy(ctx context.Context, f *family.Family, call family.Call, policy client.Request) (family.Page, error) {
	answer, err := s.exchange(ctx, f, f.List, call, policy)
	if err != nil {
		return family.Page{}, err
	}
	page, err := f.DecodePage(answer.Body)
	if err != nil {
		return page, answer.Unexpected(fmt.Errorf("it is not the JSON of the collection (%w)", err))
	}
	if page.Next != "" && page.Next == call.After {
		return page, answer.Unexpected(errors.New("its cursor does not advance"))
	}
	for _, row := range page.Rows {
		if !hasKey(f, row) {
			return page, answer.Unexpected(errors.New("it lists something without a " + KeyName(f)))
		}
		if name := missingIdentity(f, row); name != "" {
			return page, answer.Unexpected(fmt.Errorf("the %s %s in it has no %s", f.Noun, f.KeyOf(row), name))
		}
		s.settle(f, row, "")
	}
	return page, nil
}

// TokenIgnored explains a 401 from a bearer-only family to a token that the other families have just accepted.
const TokenIgnored = "The server takes no token on these routes: it is an older release, or signs users in through a proxy (passive_proxy)."

// Probe makes the smallest read of a family's collection, once.
func (s *Store) Probe(ctx context.Context, f *family.Family) error {
	if f.List == nil {
		answer, err := s.send(ctx, f, f.Read, family.Call{}, client.RetryNever)
		if err == nil {
			_, err = s.decode(f, answer, "")
		}
		return err
	}
	_, err := s.page(ctx, f, family.Call{Limit: 1}, client.RetryNever)
	return err
}

// List returns every object that has the wanted values, ordered by title and ID. A list that the server cuts
// short is read in parts, and is a *CapError unless those prove it whole.
func (s *Store) List(ctx context.Context, f *family.Family, wanted family.Record) ([]family.Record, error) {
	if f.List == nil {
		only, err := s.Get(ctx, f, nil)
		if err != nil {
			return nil, err
		}
		return []family.Record{only}, nil
	}
	rows, err := s.matching(ctx, f, wanted)
	if err != nil {
		return nil, err
	}
	return s.complete(ctx, f, rows)
}

// matching is List with the rows as the server lists them, which may be partial.
func (s *Store) matching(ctx context.Context, f *family.Family, wanted family.Record) ([]family.Record, error) {
	filters := exactFilters(wanted)
	rows, err := s.newSurvey(f, filters).whole(ctx)
	if _, capped := errors.AsType[*CapError](err); capped && len(filters) < len(wanted) {
		rows, err = s.newSurvey(f, wanted).whole(ctx)
	}
	// The server applies only the filters that it has.
	return sorted(f, slices.DeleteFunc(rows, func(row family.Record) bool { return !f.Matches(row, wanted) })), err
}

// exactFilters leaves out text that the server may hold in another spelling, since it compares bytes.
func exactFilters(wanted family.Record) family.Record {
	filters := maps.Clone(wanted)
	maps.DeleteFunc(filters, func(name string, _ attr.Value) bool { return hasOtherSpellings(wanted.Text(name)) })
	return filters
}

func sorted(f *family.Family, rows []family.Record) []family.Record {
	slices.SortFunc(rows, func(x, y family.Record) int {
		return cmp.Or(cmp.Compare(f.Title(x), f.Title(y)), cmp.Compare(x.Text(family.ID), y.Text(family.ID)))
	})
	return rows
}

// DescribeList is the description of a data source or a list resource that lists some of a family's objects.
func DescribeList(f *family.Family, which string) string {
	text := fmt.Sprintf("Lists the %s %s.", pluralNoun(f), which)
	if f.ListCap > 0 && !f.Paged {
		text += fmt.Sprintf(" The server stops at %d rows, so a longer list is read in parts. One that cannot be proved whole is an error, never a short result.", f.ListCap)
	}
	return text + f.Caveats()
}

// hasOtherSpellings reports text with accents, which Terraform composes, or with line ends, which may be CRLF.
func hasOtherSpellings(text string) bool {
	return !norm.NFD.IsNormalString(text) || strings.Contains(text, "\n")
}

// maxPages ends a listing whose cursors never repeat and never stop.
const maxPages = 1000

func (s *Store) pages(ctx context.Context, f *family.Family, filters family.Record) ([]family.Record, error) {
	var rows []family.Record
	call := family.Call{Values: filters, Limit: f.ListCap}
	cursors, listed := map[string]bool{}, map[string]bool{}
	for range maxPages {
		page, err := s.page(ctx, f, call, client.RetryTransient)
		if err != nil {
			return nil, err
		}
		if !f.Paged && page.Next == "" && f.ListCap > 0 && int64(len(page.Rows)) >= f.ListCap {
			unused := slices.DeleteFunc(slices.Clone(f.Filters), filters.Has)
			return nil, &CapError{What: pluralNoun(f), Cap: f.ListCap, Filters: unused, Seen: page.Rows}
		}
		for _, row := range page.Rows {
			// Pages that are cut by offset overlap when a row is added between them.
			if key := f.KeyOf(row); !listed[key] {
				listed[key], rows = true, append(rows, row)
			}
		}
		if call.After = page.Next; call.After == "" {
			return rows, nil
		}
		if cursors[call.After] {
			return nil, endlessList(f, "its cursor leads back to an earlier page")
		}
		cursors[call.After] = true
	}
	return nil, endlessList(f, fmt.Sprintf("it goes on after %d pages", maxPages))
}

func endlessList(f *family.Family, why string) error {
	return fmt.Errorf("the list at %s does not end: %s. Check for a proxy that caches answers or drops the query", f.Path, why)
}

// ListsNothing reports whether a family's whole collection is empty, as far as this account can see.
func (s *Store) ListsNothing(ctx context.Context, f *family.Family) (bool, error) {
	page, err := s.page(ctx, f, family.Call{After: oneRow}, client.RetryTransient)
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
	text := fmt.Sprintf("The server lists at most %d %s and has no paging. This list reached that cap, so it may be incomplete.", e.Cap, e.What)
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

// ListOnce is List for a whole family, asked for once in the run. A failure is kept too, so that a refused list is not
// asked for again for each object of a plan. Callers share the rows, and must not change them.
func (s *Store) ListOnce(ctx context.Context, f *family.Family) ([]family.Record, error) {
	list, _ := s.cache.LoadOrStore(f, sync.OnceValues(func() ([]family.Record, error) { return s.List(ctx, f, nil) }))
	once, _ := list.(func() ([]family.Record, error))
	return once()
}
