package srql

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/api"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/client"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
)

// maxPages keeps one query within a minute's share of the rate limit.
const maxPages = 100

// Most servers answer grouped stats with fallbackGroups rows and no cursor when asked for more than mostGroups.
const (
	mostGroups     = 100
	fallbackGroups = 20
)

// Run returns all of a query's rows, or as many as its `limit:` asks for. More than maxRows is an error.
//
// A cursor is only an offset, which can lose a row. So the first request asks for everything, and another follows only
// when the server caps its pages. A result in pages is read twice, and must be the same.
func Run(ctx context.Context, c *client.Client, query string, maxRows int64) ([]json.RawMessage, error) {
	limit, err := Limit(query)
	if err != nil {
		return nil, err
	}
	wanted := maxRows + 1
	if limit != 0 {
		wanted = min(wanted, limit)
	}
	size := wanted
	pages, err := readPages(ctx, c, query, wanted, size)
	if err != nil {
		return nil, err
	}
	mayBeFallback := hasStats(query) && size > mostGroups && len(pages[len(pages)-1]) == fallbackGroups
	if mayBeFallback {
		size = mostGroups
		pages, err = readPages(ctx, c, query, wanted, size)
		if err != nil {
			return nil, err
		}
	}
	const advice = "That happens when the data changes between pages: try again, or narrow the query until it fits one page"
	rows := slices.Concat(pages...)
	identity := identityIn(pages)
	switch {
	case repeatsRow(pages, identity):
		return nil, errors.New("the server gave the result in pages, and a row came twice, so another may be missing. " + advice)
	case int64(len(rows)) > maxRows:
		return nil, fmt.Errorf("the query has more than %d rows, and a list that is cut short would destroy objects under for_each. "+
			"Raise max_rows or narrow the query; to take only the first rows, put limit:%[1]d in it", maxRows)
	case len(pages) == 1:
		return rows, nil
	}
	// A row that leaves an earlier page pulls another past the cursor, and nothing repeats to show it.
	again, err := readPages(ctx, c, query, wanted, size)
	if err != nil {
		return nil, err
	}
	if !slices.EqualFunc(rows, slices.Concat(again...), func(x, y json.RawMessage) bool { return identity(x) == identity(y) }) {
		return nil, errors.New("the server gave the result in pages, and it changed while they were read, so a row may be missing. " + advice)
	}
	return rows, nil
}

// readPages reads up to wanted rows, in pages of at most size.
func readPages(ctx context.Context, c *client.Client, query string, wanted, size int64) ([][]json.RawMessage, error) {
	var pages [][]json.RawMessage
	request := api.QueryRequest{Query: query}
	missing := wanted
	for len(pages) < maxPages {
		request.Limit = new(min(missing, size))
		page, err := fetch(ctx, c, request)
		if err != nil {
			return nil, err
		}
		cursor := page.Pagination.NextCursor.GetOrEmpty()
		if cursor != "" && len(page.Results) == 0 {
			return nil, errors.New("the server gave an empty page and said that more follow, so the result may be incomplete; try again")
		}
		count := min(missing, int64(len(page.Results)))
		pages = append(pages, page.Results[:count])
		missing -= count
		if missing > 0 && cursor == "" && count == size {
			return nil, fmt.Errorf("this server gives at most %d groups, and the result has that many, so it may be incomplete. "+
				"Narrow the query; to take only the first groups, put limit:%[1]d in it", size)
		}
		if missing == 0 || cursor == "" {
			return pages, nil
		}
		request.Cursor = &cursor
	}
	return nil, fmt.Errorf("the server caps its pages, and the result did not end within %d of them; narrow the query", maxPages)
}

func fetch(ctx context.Context, c *client.Client, query api.QueryRequest) (api.QueryPage, error) {
	request := client.Request{
		ReadOnly:    true,
		RateLimited: true,
		List:        true,
		Send:        func(ctx context.Context, c *api.Client) (*http.Response, error) { return c.RunQuery(ctx, query) },
	}
	return client.Fetch(ctx, c, request, func(page api.QueryPage) bool {
		return page.Results != nil && page.Error.GetOrEmpty() == ""
	})
}

// identityIn tells rows apart by their key where they have one, since a row moves between pages because it changed.
func identityIn(pages [][]json.RawMessage) func(json.RawMessage) string {
	for _, key := range []string{"id", "uid"} {
		failsOnPage := func(page []json.RawMessage) bool { return !identifies(key, page) }
		if len(pages) > 1 && !slices.ContainsFunc(pages, failsOnPage) {
			return func(row json.RawMessage) string { return member(row, key) }
		}
	}
	return func(row json.RawMessage) string { return string(row) }
}

// repeatsRow reports a row that is on two pages.
func repeatsRow(pages [][]json.RawMessage, identity func(json.RawMessage) string) bool {
	pageOf := map[string]int{}
	for number, page := range pages {
		for _, row := range page {
			id := identity(row)
			if first, seen := pageOf[id]; seen && first != number {
				return true
			}
			pageOf[id] = number
		}
	}
	return false
}

// identifies reports whether each row of a page has a value of its own for a key.
func identifies(key string, page []json.RawMessage) bool {
	taken := map[string]bool{}
	for _, row := range page {
		value := member(row, key)
		if value == "" || value == "null" || taken[value] {
			return false
		}
		taken[value] = true
	}
	return true
}

func member(row json.RawMessage, key string) string { return string(family.Members(string(row))[key]) }
