package hooks

import (
	"cmp"
	"slices"

	"github.com/agext/levenshtein"
)

// nearest returns up to count candidates, those with the fewest edits from a mistyped word first.
func nearest(word string, candidates []string, count int) []string {
	ranked := slices.SortedFunc(slices.Values(candidates), func(x, y string) int {
		return cmp.Or(levenshtein.Distance(word, x, nil)-levenshtein.Distance(word, y, nil), cmp.Compare(x, y))
	})
	return ranked[:min(count, len(ranked))]
}
