// Package spelling finds what a mistyped word was meant to be.
package spelling

import (
	"cmp"
	"slices"

	"github.com/agext/levenshtein"
)

// Nearest returns up to count candidates, the most like the word first. Likeness is relative to length, so that
// "status" is nearer to "status_code" than to a short word that shares nothing with it.
func Nearest(word string, candidates []string, count int) []string {
	ranked := slices.SortedFunc(slices.Values(candidates), func(x, y string) int {
		return cmp.Or(cmp.Compare(levenshtein.Similarity(word, y, nil), levenshtein.Similarity(word, x, nil)), cmp.Compare(x, y))
	})
	return ranked[:min(count, len(ranked))]
}
