// Package spelling finds what a mistyped word was meant to be.
package spelling

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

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

// leastSimilarity is how much of a word a typo leaves.
const leastSimilarity = 0.4

// DidYouMean returns a sentence, after a space, that names the nearest candidate; "" if none is near.
func DidYouMean(word string, candidates []string) string {
	for _, nearest := range Nearest(word, candidates, 1) {
		x, y := strings.ToLower(word), strings.ToLower(nearest)
		if levenshtein.Similarity(x, y, nil) >= leastSimilarity || isAnagram(x, y) || strings.Contains(x, y) || strings.Contains(y, x) {
			return fmt.Sprintf(" Did you mean %q?", nearest)
		}
	}
	return ""
}

// isAnagram catches swapped letters, which leave too little of a short word.
func isAnagram(x, y string) bool {
	return slices.Equal(slices.Sorted(slices.Values([]rune(x))), slices.Sorted(slices.Values([]rune(y))))
}
