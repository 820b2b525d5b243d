package emulator

import (
	"net/http"
	"slices"
	"strings"
)

func (c *call) readQueryCatalog() *reply {
	return jsonReply(http.StatusOK, Object{"entities": Object{"devices": Object{"label": "Devices"}}})
}

func isDeviceQuery(query string) bool {
	return isQueryOf(devicesEntity, query)
}

// isScopeQuery wants a query that gives all of its devices and nothing else. It may leave the entity out.
func isScopeQuery(query string) bool {
	return isDeviceQuery("in:devices "+query) && !slices.ContainsFunc(queryTerm.FindAllString(strings.ToLower(query), -1), func(term string) bool {
		field, value, _ := strings.Cut(term, ":")
		value = strings.Trim(value, `"'`)
		return field == "in" && value != "devices" || field == "other" && value == "true" ||
			slices.Contains([]string{"limit", "stats", "rollup_stats", "bucket"}, field)
	})
}

// isQueryOf stands in for the SRQL parser: the entity comes first, and every quote is closed.
func isQueryOf(entity, query string) bool {
	if words := strings.Fields(query); len(words) == 0 || words[0] != "in:"+entity {
		return false
	}
	var open byte
	for i := 0; i < len(query); i++ {
		switch char := query[i]; {
		case open != 0 && char == '\\':
			i++
		case open != 0 && char == open:
			open = 0
		case open == 0 && (char == '"' || char == '\''):
			open = char
		}
	}
	return open == 0
}
