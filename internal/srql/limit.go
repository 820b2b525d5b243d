// Package srql runs SRQL queries: it reads a query's own limit, fetches the whole result, and makes Terraform values of it.
package srql

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// term matches one term of a query, which ends at white space that is outside quotes and brackets.
var term = regexp.MustCompile(`(?s)(?:` + quoted + `|[(\[](?:` + quoted + `|[^)\]"'])*[)\]]|\S)+`)

const quoted = `"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'`

// Limit returns the number in a query's `limit:`, or 0 when it has none.
func Limit(query string) (int64, error) {
	var limit int64
	for _, text := range term.FindAllString(query, -1) {
		key, value, isPair := strings.Cut(text, ":")
		if !isPair || !strings.EqualFold(key, "limit") {
			continue
		}
		number, err := strconv.ParseInt(strings.Trim(value, `"'`), 10, 64)
		switch {
		case err != nil || number < 1:
			return 0, fmt.Errorf("the query has %q, but a limit is a whole number above zero with no space before it, as in limit:50", text)
		case limit != 0 && number != limit:
			return 0, fmt.Errorf("the query has both limit:%d and limit:%d; keep one", limit, number)
		}
		limit = number
	}
	return limit, nil
}

func hasStats(query string) bool {
	return slices.ContainsFunc(term.FindAllString(query, -1), func(text string) bool {
		return strings.HasPrefix(strings.ToLower(text), "stats:")
	})
}
