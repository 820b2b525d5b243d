package emulator

import (
	"net/http"
	"strings"
)

func (c *call) readQueryCatalog() *reply {
	return jsonReply(http.StatusOK, Object{"entities": Object{"devices": Object{"label": "Devices"}}})
}

// isDeviceQuery stands in for the SRQL parser: the entity comes first, and every quote is closed.
func isDeviceQuery(query string) bool {
	if words := strings.Fields(query); len(words) == 0 || words[0] != "in:devices" {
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
