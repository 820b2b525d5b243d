package remote

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
)

// maxPages ends a part whose cursors never repeat and never stop.
const maxPages = 1000

// listing holds the parts of a family's collection that have been read, and their rows. The run has one for each
// family, which refreshes, look-ups and guards share. A caller that needs the server's present state starts its own.
type listing struct {
	store  *Store
	family *family.Family
	shared bool
	shrink func(family.Record) family.Record // see policy

	proofs cache // which parts are whole, by partName

	mutex sync.Mutex
	parts map[string]*part // by partName
	rows  []family.Record  // of capped parts too: an object that is edited meanwhile can slip between narrower ones
	index map[string]int   // a key's place in rows
	// rowsPerValue is, for each filter, how many rows of the capped collection share a value on average.
	rowsPerValue map[string]float64
	// requestsSaved counts the refreshes that rows have answered, less the parts read for them and the cost of failures.
	requestsSaved int
}

// part is what some filters select of a collection. Without filters it is the collection itself.
type part struct {
	filters family.Record
	pages   cache // a shared listing's reads of this part, by page number

	// These change under the listing's mutex.
	rows    []family.Record
	cursors []string // each page's cursor to the next, which is empty for the last
	capped  bool     // the server cut it short
}

// ended reports whether the part's last page has been read.
func (p *part) ended() bool { return slices.Contains(p.cursors, "") }

func partName(values family.Record) string { return describe(values, slices.Sorted(maps.Keys(values))) }

func (s *Store) newListing(f *family.Family) *listing {
	return &listing{store: s, family: f, parts: map[string]*part{}, index: map[string]int{}}
}

// sharedListing is the run's listing of a family, which starts anew after a write that could have changed it.
func (s *Store) sharedListing(ctx context.Context, f *family.Family) *listing {
	key := Key{Name: "the listing of " + pluralNoun(f), DroppedBy: []*family.Family{f}}
	l, _ := Shared(context.WithoutCancel(ctx), s, key, func(context.Context) (*listing, error) {
		l := s.newListing(f)
		l.shared = true
		return l, nil
	})
	return l
}

// firstListing is the first shared listing of a family. It shows what was there before the run's own writes, so none drops it.
func (s *Store) firstListing(ctx context.Context, f *family.Family) *listing {
	key := Key{Name: "the first listing of " + pluralNoun(f)}
	l, _ := Shared(context.WithoutCancel(ctx), s, key, func(ctx context.Context) (*listing, error) {
		return s.sharedListing(ctx, f), nil
	})
	return l
}

// canShare is false once the run writes to a family, since each further write would outdate a new listing too.
func (s *Store) canShare(f *family.Family) bool {
	_, changed := s.changed.Load(f)
	return s.sharing && !changed
}

// part returns the part for some filters, and whether nobody has asked for it before.
func (l *listing) part(filters family.Record) (_ *part, isNew bool) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	name := partName(filters)
	if existing := l.parts[name]; existing != nil {
		return existing, false
	}
	l.parts[name] = &part{filters: filters}
	return l.parts[name], true
}

// seen returns the rows of every part so far. The records are shared.
func (l *listing) seen() []family.Record {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	return slices.Clone(l.rows)
}

// rowsWith returns copies of the rows that have the wanted values, ordered by title and ID. Those in exact are
// compared byte for byte, as the server would.
func (l *listing) rowsWith(wanted, exact family.Record) []family.Record {
	var rows []family.Record
	for _, row := range l.seen() {
		if hasExactly(row, exact) && l.family.Matches(row, wanted) {
			rows = append(rows, maps.Clone(row))
		}
	}
	slices.SortFunc(rows, func(x, y family.Record) int {
		return cmp.Or(cmp.Compare(l.family.Title(x), l.family.Title(y)), cmp.Compare(x.Text(family.ID), y.Text(family.ID)))
	})
	return rows
}

func hasExactly(row, values family.Record) bool {
	for name, value := range values {
		if !value.Equal(row[name]) {
			return false
		}
	}
	return true
}

// errSingleAttempt marks the failure of a page that a refresh asked for, which is not retried.
var errSingleAttempt = errors.New("the page was asked for only once")

// read reads the pages that a part still lacks. After it succeeds, the part does not change.
func (l *listing) read(ctx context.Context, p *part) error {
	for {
		number, ended := l.progress(p)
		if ended {
			return nil
		}
		err := l.fetchPage(ctx, p, number, func(ctx context.Context) error {
			return l.readPage(ctx, p, policy{shrink: l.shrink})
		})
		if err != nil && !errors.Is(err, errSingleAttempt) {
			return err
		}
	}
}

// progress returns how many pages of a part have been read, and whether they are all.
func (l *listing) progress(p *part) (pages int, ended bool) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	return len(p.cursors), p.ended()
}

// fetchPage has one caller of a shared listing read a page, and the others wait for it.
func (l *listing) fetchPage(ctx context.Context, p *part, number int, read func(context.Context) error) error {
	if !l.shared {
		return read(ctx)
	}
	key := Key{Name: fmt.Sprintf("page %d of the %s", number+1, pluralNoun(l.family)), RateLimited: l.family.List.RateLimited}
	_, err := fetchOnce(ctx, &p.pages, key, func(ctx context.Context) (struct{}, error) { return struct{}{}, read(ctx) })
	return err
}

// readPage reads a part's next page.
func (l *listing) readPage(ctx context.Context, p *part, how policy) error {
	f := l.family
	call := family.Call{Values: p.filters, Limit: f.ListCap}
	if len(p.cursors) > 0 {
		call.After = p.cursors[len(p.cursors)-1]
	}
	page, err := l.store.page(ctx, f, call, how)
	if err != nil {
		return err
	}
	if why := p.whyEndless(page.Next); why != "" {
		return fmt.Errorf("the list at %s does not end: %s. Check for a proxy that caches answers or drops the query", f.Path, why)
	}
	l.addPage(p, page)
	return nil
}

// whyEndless says why a cursor should not be followed. It is empty for one that can be, and for none.
func (p *part) whyEndless(cursor string) string {
	switch {
	case cursor == "":
		return ""
	case slices.Contains(p.cursors, cursor):
		return "its cursor leads back to an earlier page"
	case len(p.cursors)+1 == maxPages:
		return fmt.Sprintf("it goes on after %d pages", maxPages)
	}
	return ""
}

func (l *listing) addPage(p *part, page family.Page) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	p.rows = append(p.rows, page.Rows...)
	p.cursors = append(p.cursors, page.Next)
	p.capped = reachesCap(l.family, page)
	for _, row := range page.Rows {
		key := l.family.KeyOf(row)
		// Parts overlap, and so can pages that are cut by offset.
		if i, seen := l.index[key]; seen {
			l.rows[i] = row
			continue
		}
		l.index[key] = len(l.rows)
		l.rows = append(l.rows, row)
	}
}
