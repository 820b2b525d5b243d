package remote

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
)

// locate returns an object's row or else, past the cap, the part that should hold it by the values in state.
// It returns neither when a single read is best.
func (l *listing) locate(collection *part, known family.Record) (family.Record, *part) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if i, listed := l.index[l.family.KeyOf(known)]; listed {
		l.requestsSaved++
		return l.rows[i], nil
	}
	if !collection.capped {
		return nil, nil
	}
	if l.rowsPerValue == nil {
		l.rowsPerValue = rowsPerValue(l.family, collection.rows)
	}
	var unread []family.Record
	for _, filters := range l.candidateFilters(collection, known) {
		p := l.parts[partName(filters)]
		if p == nil {
			unread = append(unread, filters)
		} else if !p.capped {
			return nil, p // it is whole or on its way, so no other part can tell more
		}
	}
	if len(unread) == 0 || l.requestsSaved+spareRequests <= 0 {
		return nil, nil
	}
	l.requestsSaved--
	widest := slices.MaxFunc(unread, func(x, y family.Record) int { return cmp.Compare(l.expectedRows(x), l.expectedRows(y)) })
	p := &part{filters: widest}
	l.parts[partName(widest)] = p
	return nil, p
}

// candidateFilters returns the filters that select an object: each one alone, and then pairs of those whose own parts
// are capped. The caller holds the mutex.
func (l *listing) candidateFilters(collection *part, known family.Record) []family.Record {
	f := l.family
	values := f.Sendable(known, f.Filters)
	var singles, pairs []family.Record
	var capped []string
	for _, name := range slices.Sorted(maps.Keys(values)) {
		rows := l.rowsPerValue[name]
		selectsOneRow := rows <= 1
		selectsSameRows := int(rows) == len(collection.rows) && f.Attribute(name).Same(values[name], collection.rows[0][name])
		if selectsOneRow || selectsSameRows {
			continue
		}
		single := family.Record{name: values[name]}
		singles = append(singles, single)
		p := l.parts[partName(single)]
		if p == nil || !p.capped {
			continue
		}
		for _, other := range capped {
			pairs = append(pairs, family.Record{name: values[name], other: values[other]})
		}
		capped = append(capped, name)
	}
	return append(singles, pairs...)
}

func rowsPerValue(f *family.Family, rows []family.Record) map[string]float64 {
	averages := map[string]float64{}
	for _, name := range f.Filters {
		values := map[string]bool{}
		for _, row := range rows {
			values[fmt.Sprint(row[name])] = true
		}
		averages[name] = float64(len(rows)) / float64(len(values))
	}
	return averages
}

// expectedRows estimates what a part would bring. A filter whose parts were mostly capped counts for less, since those
// overlap and leave gaps.
func (l *listing) expectedRows(filters family.Record) float64 {
	least := math.Inf(1)
	for name := range filters {
		rows := l.rowsPerValue[name]
		if l.mostlyCapped(name) {
			rows = math.Sqrt(rows)
		}
		least = min(least, rows)
	}
	return least
}

func (l *listing) mostlyCapped(filter string) bool {
	var capped, whole int
	for _, p := range l.parts {
		if !p.filters.Has(filter) || !p.ended() {
			continue
		}
		if p.capped {
			capped++
		} else {
			whole++
		}
	}
	return capped > whole
}
