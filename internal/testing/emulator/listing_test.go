package emulator

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
)

func TestListsAreCutWithoutNotice(t *testing.T) {
	h := start(t, Options{SkipContractCheck: true})
	for i := range 501 {
		h.Insert(Secrets, Object{"name": fmt.Sprintf("%03d", 500-i), "provider": "awx"})
	}
	for query, want := range map[string]int{"": 200, "limit=900": 500, "limit=many": 200, "limit=3": 3, "name=500": 1, "name=50": 0} {
		names := h.get(urlOf(Secrets) + "?" + query).expect(200).column("name")
		if len(names) != want || !slices.IsSorted(names) {
			t.Errorf("%q gave %d names, want %d in order", query, len(names), want)
		}
	}
}

func TestListOrdersAndFilters(t *testing.T) {
	h := start(t, Options{})
	h.create(Rules, Object{"name": "z"})
	h.create(Rules, Object{"name": "a", "enabled": false})
	h.patch(Rules, h.create(Rules, Object{"name": "m"}), Object{"priority": 9})
	h.create(RoleProfiles, Object{"name": "Auditor"})

	equal(t, h.get(urlOf(Rules)).column("name"), []string{"m", "z", "a"})
	equal(t, h.get(urlOf(Rules)+"?enabled=false").column("name"), []string{"a"})
	equal(t, h.get(urlOf(RoleProfiles)).column("name"), []string{"Admin", "Helpdesk", "Operator", "Viewer", "Auditor"})
	equal(t, h.get(urlOf(PluginPackages)+"?status=approved,revoked").column("version"), []string{"1.1.0", "1.0.0"})
	h.get(urlOf(Agents)+"?limit=1").expect(200, "edge-2", "!edge-1", `!"id"`)
}

func TestRepositoriesArePaged(t *testing.T) {
	h := start(t, Options{})
	var want, got []string
	for range 4 {
		want = append(want, h.Insert(Repositories, Object{"name": "older", "git_url": "git@git.example.com:a.git"}))
	}
	slices.Sort(want)
	for query := "?limit=2"; query != ""; {
		var page struct {
			Items []Object `json:"items"`
			Next  *string  `json:"next_cursor"`
		}
		if err := json.Unmarshal([]byte(h.get(urlOf(Repositories)+query).expect(200, `"git_url":null`).body), &page); err != nil {
			t.Fatal(err)
		}
		for _, item := range page.Items {
			got = append(got, item.Text("id"))
		}
		if query = ""; page.Next != nil {
			query = "?limit=2&after=" + *page.Next
		}
	}
	equal(t, got, want)
	for _, query := range []string{"limit=501", "limit=many", "after=start"} {
		h.get(urlOf(Repositories) + "?" + query).expect(400)
	}
}

func TestJSONAPIListsFilterSortAndPage(t *testing.T) {
	h := start(t, Options{})
	h.create(EventRules, Object{"name": "early", "priority": 9})
	h.create(EventRules, Object{"name": "late", "priority": 10, "enabled": false})

	h.get(urlOf(EventRules)+"?filter[name]=late").expect(200, `"late"`, "!early")
	h.get(urlOf(EventRules, "active")).expect(200, "early", `!"late"`)
	next := h.get(urlOf(EventRules)+"?sort=-priority&page[limit]=1").expect(200, `"late"`, "!early").object().child("links").Text("next")
	h.get(strings.TrimPrefix(next, h.URL)).expect(200, "early", "!next")
}
