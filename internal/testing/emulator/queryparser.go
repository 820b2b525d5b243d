package emulator

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

const (
	devicesEntity = "devices"
	resultsEntity = "declarative_check_results"
)

var (
	queryTerm  = regexp.MustCompile(`(?s)(?:"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|[^\s"'])+`)
	countStats = regexp.MustCompile(`^count\(\) as (\w+)(?: by (.+))?$`)
	recentSpan = regexp.MustCompile(`^last_(\d{1,6})([mhd])$`)
	escaped    = regexp.MustCompile(`\\(.)`)
	spanUnits  = map[string]time.Duration{"m": time.Minute, "h": time.Hour, "d": 24 * time.Hour}
)

// query is the small part of SRQL that the emulator knows: in:ENTITY, limit:N, stats:"count() as NAME [by FIELD,...]",
// [!]FIELD:VALUE for equality, where FIELD may be dotted, and on results [!]FIELD:last_N for a time.
type query struct {
	entity  string
	filters []func(row Object) bool
	limit   int
	countAs string // "" without stats
	groupBy []string
}

func parseQuery(text string, now time.Time) (q query, err error) {
	for _, term := range queryTerm.FindAllString(text, -1) {
		field, value, isPair := strings.Cut(term, ":")
		if !isPair || !q.add(field, unquoted(value), now) {
			return query{}, fmt.Errorf("cannot parse %s", term)
		}
	}
	return q, nil
}

func unquoted(value string) string {
	if len(value) < 2 || !strings.ContainsAny(value[:1], `"'`) {
		return value
	}
	return escaped.ReplaceAllString(value[1:len(value)-1], "$1")
}

func (q *query) add(field, value string, now time.Time) (isValid bool) {
	switch strings.ToLower(field) {
	case "in":
		q.entity = value
	case "sort":
	case "limit":
		q.limit, _ = strconv.Atoi(value)
		return q.limit > 0
	case "stats":
		parts := countStats.FindStringSubmatch(value)
		if parts == nil {
			return false
		}
		q.countAs = parts[1]
		q.groupBy = strings.Fields(strings.ReplaceAll(parts[2], ",", " "))
	default:
		return q.addFilter(field, value, now)
	}
	return true
}

func (q *query) addFilter(field, value string, now time.Time) (isValid bool) {
	field, isNegated := strings.CutPrefix(field, "!")
	holds := func(row Object) bool { return fieldOf(row, field) != nil && fmt.Sprint(fieldOf(row, field)) == value }
	if q.entity == resultsEntity && slices.Contains([]string{"time", "evaluated_at", "changed_at"}, field) {
		span := recentSpan.FindStringSubmatch(value)
		if span == nil {
			return false
		}
		if field == "time" {
			field = "evaluated_at"
		}
		count, _ := strconv.Atoi(span[1])
		since := now.Add(-time.Duration(count) * spanUnits[span[2]])
		holds = func(row Object) bool {
			at := parseTimestamp(row.Text(field))
			return !at.Before(since) && at.Sub(now) < time.Millisecond // stamps run a few microseconds ahead of the clock
		}
	}
	q.filters = append(q.filters, func(row Object) bool { return holds(row) != isNegated })
	return true
}

func fieldOf(row Object, field string) any {
	if outer, inner, nested := strings.Cut(field, "."); nested {
		return fieldOf(row.child(outer), inner)
	}
	return row[field]
}
