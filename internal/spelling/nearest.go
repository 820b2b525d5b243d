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
		byLikeness := cmp.Compare(levenshtein.Similarity(word, y, nil), levenshtein.Similarity(word, x, nil))
		return cmp.Or(byLikeness, cmp.Compare(x, y))
	})
	return ranked[:min(count, len(ranked))]
}

// leastSimilarity is how much of a word a typo leaves.
const leastSimilarity = 0.4

// DidYouMean returns a sentence, after a space, that names the nearest candidate; "" if none is near.
func DidYouMean(word string, candidates []string) string {
	nearest := Nearest(word, candidates, 1)
	if len(nearest) == 0 || !isNear(strings.ToLower(word), strings.ToLower(nearest[0])) {
		return ""
	}
	return fmt.Sprintf(" Did you mean %q?", nearest[0])
}

func isNear(x, y string) bool {
	if strings.Contains(x, y) || strings.Contains(y, x) {
		return true
	}
	return levenshtein.Similarity(x, y, nil) >= leastSimilarity || isAnagram(x, y)
}

// isAnagram catches swapped letters, which leave too little of a short word.
func isAnagram(x, y string) bool { return slices.Equal(sortedLetters(x), sortedLetters(y)) }

func sortedLetters(word string) []rune {
	letters := []rune(word)
	slices.Sort(letters)
	return letters
}
