package emulator

import (
	"cmp"
	"encoding/base64"
	"fmt"
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

const defaultQueryLimit = 100

// PutDevice adds a device to the inventory, or replaces the one with its "uid". Queries return it as given.
func (s *Server) PutDevice(device Object) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.db.devices[device.Text("uid")] = device.jsonCopy()
}

// SeedDevices adds three devices with a site's tag: one in full, one with no hostname, and one with no address.
func (s *Server) SeedDevices(site string) {
	for i, fields := range []Object{{"hostname": site + "-router", "ip": "192.0.2.1"}, {"ip": "192.0.2.2"}, {"hostname": site + "-spare"}} {
		s.PutDevice(fields.with(Object{"uid": fmt.Sprintf("sr:%s-%d", site, i+1), "is_available": fields["ip"] != nil, "tags": Object{"site": site}}))
	}
}

var queryTerm = regexp.MustCompile(`(?s)(?:"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|[^\s"'])+`)

// runQuery knows a small part of SRQL: in:devices, in:declarative_check_results, limit:N,
// stats:"count() as total by FIELD", and FIELD:VALUE for equality, where FIELD may be dotted.
func (c *call) runQuery() *reply {
	body, _ := decodeObject(c.body)
	query := body.Text("query")
	rows, limit := slices.SortedFunc(maps.Values(c.server.db.devices), availableFirst), defaultQueryLimit
	switch {
	case isQueryOf("declarative_check_results", query):
		rows = c.server.checkResults()
	case strings.TrimSpace(query) == "":
		return coded(http.StatusBadRequest, "Missing required field: query")
	case !isDeviceQuery(query):
		return coded(http.StatusBadRequest, "invalid request: unsupported entity or unclosed quote")
	case !slices.Contains(c.caller.owner.Permissions, "devices.view"):
		return explained(http.StatusForbidden, "forbidden", "You may not query devices")
	}
	var groupBy string
	for _, term := range queryTerm.FindAllString(query, -1)[1:] {
		field, value, isPair := strings.Cut(term, ":")
		value = strings.Trim(value, `"'`)
		switch number, _ := strconv.Atoi(value); {
		case !isPair, strings.EqualFold(field, "limit") && number < 1:
			return coded(http.StatusBadRequest, "invalid request: cannot parse "+term)
		case strings.EqualFold(field, "limit"):
			limit = number
		case strings.EqualFold(field, "stats"):
			_, groupBy, _ = strings.Cut(value, " by ")
		default:
			rows = slices.DeleteFunc(rows, func(device Object) bool { return !deviceHas(device, field, value) })
		}
	}
	if asked, _ := strconv.Atoi(fmt.Sprint(body["limit"])); asked > 0 {
		limit = asked
	}
	if groupBy != "" {
		rows = countBy(rows, groupBy)
		if !c.behavior.WholeGroups {
			if limit > 100 {
				limit = 20
			}
			return jsonReply(http.StatusOK, Object{
				"results": rows[:min(limit, len(rows))], "pagination": Object{"limit": limit, "next_cursor": nil, "prev_cursor": nil}, "viz": nil, "error": nil,
			})
		}
	}
	return queryPage(rows, body.Text("cursor"), min(limit, cmp.Or(c.behavior.QueryPageCap, limit)))
}

func countBy(devices []Object, field string) []Object {
	totals, groups := map[string]int{}, []Object{}
	for _, device := range devices {
		totals[fmt.Sprint(device[field])]++
	}
	for _, value := range slices.Sorted(maps.Keys(totals)) {
		groups = append(groups, Object{field: value, "total": totals[value]})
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

// availableFirst is why a device that changes state between pages makes a row repeat or go missing.
func availableFirst(a, b Object) int {
	return cmp.Or(
		cmp.Compare(strconv.FormatBool(b.flag("is_available")), strconv.FormatBool(a.flag("is_available"))),
		cmp.Compare(a.Text("uid"), b.Text("uid")))
}

func deviceHas(device Object, field, value string) bool {
	if outer, inner, nested := strings.Cut(field, "."); nested {
		return deviceHas(device.child(outer), inner, value)
	}
	return device[field] != nil && fmt.Sprint(device[field]) == value
}

// devicesIn returns the devices that meet each FIELD:VALUE of a query.
func (s *Server) devicesIn(query string) []Object {
	devices := slices.SortedFunc(maps.Values(s.db.devices), availableFirst)
	for _, term := range queryTerm.FindAllString(query, -1) {
		if field, value, _ := strings.Cut(term, ":"); !slices.Contains([]string{"in", "limit", "sort"}, field) {
			devices = slices.DeleteFunc(devices, func(device Object) bool { return !deviceHas(device, field, strings.Trim(value, `"'`)) })
		}
	}
	return devices
}
