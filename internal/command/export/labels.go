package export

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"time"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
)

// names hands out each name of one namespace once.
type names struct {
	taken map[string]bool
	last  map[string]int // the highest number tried after each base, so that many namesakes cost linear time
}

func newNames() *names { return &names{taken: map[string]bool{}, last: map[string]int{}} }

// claim returns the base if it is free, or else the first free one of base_2, base_3 and so on.
func (n *names) claim(base string) string {
	name := base
	for n.taken[name] {
		n.last[base] = max(n.last[base], 1) + 1
		name = fmt.Sprintf("%s_%d", base, n.last[base])
	}
	n.taken[name] = true
	return name
}

// labels returns a label for each row, such that a later object never gets the one that an earlier export gave another.
// The oldest object chooses first. Where the server tells no age, any of several namesakes may be the one that was
// adopted under the plain label, so none gets it, and each has a digest of its key instead.
func labels(f *family.Family, rows []family.Record, free *names) []string {
	chosen, born := make([]string, len(rows)), make([]time.Time, len(rows))
	namesakes, ageless := map[string]int{}, map[string]bool{}
	order := make([]int, len(rows))
	for i, row := range rows {
		var err error
		order[i], chosen[i] = i, f.Label(row)
		namesakes[chosen[i]]++
		if born[i], err = time.Parse(time.RFC3339, row.Text(family.InsertedAt)); err != nil {
			ageless[chosen[i]] = true
		}
	}
	slices.SortStableFunc(order, func(x, y int) int { return born[x].Compare(born[y]) })
	for _, i := range order {
		base := chosen[i]
		if ageless[base] && (namesakes[base] > 1 || free.taken[base]) {
			digest := sha256.Sum256([]byte(keyOf(f, rows[i]).key))
			base = fmt.Sprintf("%s_%x", base, digest[:4])
		}
		chosen[i] = free.claim(base)
	}
	return chosen
}
