package emulator

import (
	"cmp"
	"encoding/base64"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"strings"
)

const defaultQueryLimit = 100

func (c *call) runQuery() *reply {
	body, _ := decodeObject(c.body)
	text := body.Text("query")
	switch {
	case isQueryOf(resultsEntity, text):
	case strings.TrimSpace(text) == "":
		return coded(http.StatusBadRequest, "Missing required field: query")
	case !isDeviceQuery(text):
		return coded(http.StatusBadRequest, "invalid request: unsupported entity or unclosed quote")
	case !slices.Contains(c.caller.owner.Permissions, "devices.view"):
		return explained(http.StatusForbidden, "forbidden", "You may not query devices")
	}
	parsed, err := parseQuery(text, c.server.clock.now())
	if err != nil {
		return coded(http.StatusBadRequest, "invalid request: "+err.Error())
	}
	rows := c.server.rowsOf(parsed)
	limit := cmp.Or(parsed.limit, defaultQueryLimit)
	if asked, _ := strconv.Atoi(fmt.Sprint(body["limit"])); asked > 0 {
		limit = asked
	}
	if parsed.entity == devicesEntity && len(parsed.groupBy) > 0 && !c.behavior.WholeGroups {
		if limit > 100 {
			limit = 20
		}
		return jsonReply(http.StatusOK, Object{
			"results": rows[:min(limit, len(rows))], "pagination": Object{"limit": limit, "next_cursor": nil, "prev_cursor": nil}, "viz": nil, "error": nil,
		})
	}
	return queryPage(rows, body.Text("cursor"), min(limit, cmp.Or(c.behavior.QueryPageCap, limit)))
}

// rowsOf answers a query in full. Only devices and the results of checks have rows.
func (s *Server) rowsOf(q query) []Object {
	var rows []Object
	switch q.entity {
	case devicesEntity:
		rows = slices.SortedFunc(maps.Values(s.db.devices), availableFirst)
	case resultsEntity:
		rows = s.checkResults()
	}
	for _, admits := range q.filters {
		rows = slices.DeleteFunc(rows, func(row Object) bool { return !admits(row) })
	}
	if q.countAs != "" {
		return countBy(rows, q.countAs, q.groupBy)
	}
	return rows
}

// countBy gives a row for each group that has members. With no field to group by, it gives one row, even for a count of 0.
func countBy(rows []Object, countAs string, fields []string) []Object {
	if len(fields) == 0 {
		return []Object{{countAs: len(rows)}}
	}
	members := map[string][]Object{}
	for _, row := range rows {
		group := Object{}
		for _, field := range fields {
			group[field] = fieldOf(row, field)
		}
		key := string(encode(group))
		members[key] = append(members[key], group)
	}
	groups := []Object{}
	for _, key := range slices.Sorted(maps.Keys(members)) {
		groups = append(groups, members[key][0].with(Object{countAs: len(members[key])}))
	}
	return groups
}

func queryPage(rows []Object, cursor string, limit int) *reply {
	text, undecodable := base64.RawURLEncoding.DecodeString(cursor)
	offset, err := strconv.Atoi(cmp.Or(string(text), "0"))
	if undecodable != nil || err != nil || offset < 0 {
		return coded(http.StatusBadRequest, "invalid request: invalid cursor")
	}
	cursorAt := func(offset int) string { return base64.RawURLEncoding.EncodeToString([]byte(strconv.Itoa(offset))) }
	rows = rows[min(offset, len(rows)):]
	page, pagination := append([]Object{}, rows[:min(limit, len(rows))]...), Object{"limit": limit, "next_cursor": nil, "prev_cursor": nil}
	if len(page) == limit {
		pagination["next_cursor"] = cursorAt(offset + limit)
	}
	if offset > 0 {
		pagination["prev_cursor"] = cursorAt(max(0, offset-limit))
	}
	return jsonReply(http.StatusOK, Object{"results": page, "pagination": pagination, "viz": nil, "error": nil})
}
