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
func labels(f *family.Family, rows []family.Record, free *names) []string {
	type candidate struct {
		index   int
		base    string
		created time.Time
	}
	candidates := make([]candidate, len(rows))
	namesakes := map[string]int{}
	ageUnknown := map[string]bool{}
	for i, row := range rows {
		base := f.Label(row)
		namesakes[base]++
		created, err := time.Parse(time.RFC3339, row.Text(family.InsertedAt))
		if err != nil {
			ageUnknown[base] = true
		}
		candidates[i] = candidate{index: i, base: base, created: created}
	}

	// The oldest object chooses first.
	slices.SortStableFunc(candidates, func(x, y candidate) int { return x.created.Compare(y.created) })
	chosen := make([]string, len(rows))
	for _, c := range candidates {
		label := c.base
		// Without ages, any of several namesakes may be the one that an earlier export gave the plain label. So none
		// gets it, and each gets a digest of its key.
		if ageUnknown[c.base] && (namesakes[c.base] > 1 || free.taken[c.base]) {
			digest := sha256.Sum256([]byte(keyOf(f, rows[c.index]).key))
			label = fmt.Sprintf("%s_%x", c.base, digest[:4])
		}
		chosen[c.index] = free.claim(label)
	}
	return chosen
}
