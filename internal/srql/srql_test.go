package srql_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/srql"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/emulator"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/overlaytest"
)

func TestLimit(t *testing.T) {
	t.Parallel()
	for query, want := range map[string]int64{
		"in:devices": 0, "in:devices limit:5": 5, "in:devices\r\n\tLIMIT:5\n": 5, `limit:"5" in:devices limit:5`: 5,
		`in:devices name:"a limit:5"`: 0, `in:devices name:'a limit:5 ' limit:7`: 7, `in:devices name:"a\" limit:5 "`: 0,
		"in:devices rate_limit:5 tags.limit:6": 0, `in:devices name:(a, ")", limit:5 )`: 0,
		"in:devices limit:0": -1, "in:devices limit: 5": -1, "in:devices limit:all": -1, "in:devices limit:1 limit:2": -1,
	} {
		if got, err := srql.Limit(query); (err != nil) != (want < 0) || got != max(want, 0) {
			t.Errorf("%q: got %d, %v, want %d", query, got, err, want)
		}
	}
}

func device(number int, available bool) emulator.Object {
	return emulator.Object{"uid": fmt.Sprintf("d%03d", number), "is_available": available, "rack": number % 60, "row": number % 3}
}

func TestRun(t *testing.T) {
	t.Parallel()
	answer := func(body string) func(*emulator.Server) emulator.Fault {
		return func(*emulator.Server) emulator.Fault {
			return emulator.Fault{Effect: emulator.Respond(http.StatusOK, "application/json", body)}
		}
	}
	between := func(changed emulator.Object) func(*emulator.Server) emulator.Fault {
		return func(s *emulator.Server) emulator.Fault {
			return emulator.Fault{Skip: 1, Effect: emulator.Before(func() { s.PutDevice(changed) })}
		}
	}
	for name, test := range map[string]struct {
		terms          string
		maxRows        int64
		pageCap        int
		wholeGroups    bool
		fault          func(*emulator.Server) emulator.Fault
		rows, requests int
		failure        string
	}{
		"past the server's default":  {maxRows: 1000, rows: 120, requests: 1},
		"exactly max_rows":           {maxRows: 120, rows: 120, requests: 1},
		"one too many":               {maxRows: 119, requests: 1, failure: "more than 119 rows"},
		"none":                       {terms: "uid:none", maxRows: 1, requests: 1},
		"a limit":                    {terms: "limit:5", maxRows: 5, rows: 5, requests: 1},
		"a limit above max_rows":     {terms: "limit:6", maxRows: 5, requests: 1, failure: "more than 5 rows"},
		"a limit over pages":         {terms: "limit:70", maxRows: 1000, pageCap: 50, rows: 70, requests: 4},
		"an empty last page":         {maxRows: 1000, pageCap: 60, rows: 120, requests: 6},
		"too many, over pages":       {maxRows: 100, pageCap: 50, requests: 3, failure: "more than 100 rows"},
		"too many pages":             {maxRows: 1000, pageCap: 1, requests: 100, failure: "did not end"},
		"a device goes down":         {maxRows: 1000, pageCap: 50, fault: between(device(3, false)), requests: 3, failure: "came twice"},
		"a device comes up":          {maxRows: 1000, pageCap: 50, fault: between(device(0, true)), requests: 3, failure: "came twice"},
		"a device drops out":         {terms: "is_available:true", maxRows: 1000, pageCap: 50, fault: between(device(3, false)), requests: 6, failure: "changed while"},
		"a few groups":               {terms: `stats:"count() as total by is_available"`, maxRows: 1000, rows: 2, requests: 1},
		"twenty groups":              {terms: `stats:"count() as total by rack" is_available:true row:0`, maxRows: 1000, rows: 20, requests: 2},
		"sixty groups":               {terms: `STATS:"count() as total by rack"`, maxRows: 1000, rows: 60, requests: 2},
		"groups past a page":         {terms: `stats:"count() as total by uid"`, maxRows: 1000, requests: 2, failure: "at most 100 groups"},
		"the first hundred groups":   {terms: `stats:"count() as total by uid" limit:100`, maxRows: 1000, rows: 100, requests: 1},
		"groups on a new server":     {terms: `stats:"count() as total by uid"`, maxRows: 1000, wholeGroups: true, rows: 120, requests: 1},
		"a query that is refused":    {terms: "nonsense", maxRows: 1, requests: 1, failure: "cannot parse nonsense"},
		"equal rows in one page":     {maxRows: 2, fault: answer(`{"results":[1,1],"pagination":{}}`), rows: 2, requests: 1},
		"a proxy's JSON":             {maxRows: 1, fault: answer(`{}`), requests: 1, failure: "lacks the fields"},
		"an empty page, with a next": {maxRows: 1, fault: answer(`{"results":[],"pagination":{"next_cursor":"a"}}`), requests: 1, failure: "empty page"},
		"a dropped connection": {maxRows: 1000, rows: 120, requests: 2, fault: func(*emulator.Server) emulator.Fault {
			return emulator.Fault{Effect: emulator.LoseAnswer()}
		}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			bench := overlaytest.New(t, nil)
			server := bench.Server
			for number := range 120 {
				server.PutDevice(device(number, number > 0))
			}
			server.Configure(func(b *emulator.Behavior) { b.QueryPageCap, b.WholeGroups = test.pageCap, test.wholeGroups })
			if test.fault != nil {
				server.Inject(test.fault(server))
			}
			rows, err := srql.Run(t.Context(), bench.Parts.Store.Client, "in:devices "+test.terms, test.maxRows)
			if (err != nil) != (test.failure != "") || err != nil && !strings.Contains(err.Error(), test.failure) {
				t.Errorf("got the error %v, want %q", err, test.failure)
			}
			if requests := len(server.Requests()); len(rows) != test.rows || requests != test.requests {
				t.Errorf("got %d rows in %d requests, want %d in %d", len(rows), requests, test.rows, test.requests)
			}
		})
	}
}

func TestQueriesKeepToTheRateLimit(t *testing.T) {
	t.Parallel()
	bench := overlaytest.New(t, nil)
	bench.Server.Configure(func(b *emulator.Behavior) { b.NoRateLimits, b.RateWindow = false, 2*time.Second })
	for range 130 { // ten more than a window allows
		if _, err := srql.Run(t.Context(), bench.Parts.Store.Client, "in:devices", 1); err != nil {
			t.Fatal(err)
		}
	}
	if refused := bench.Server.RateLimited(); refused > 0 {
		t.Errorf("%d queries drew a 429", refused)
	}
}

func TestValue(t *testing.T) {
	t.Parallel()
	for text, want := range map[string]string{
		`[]`:                                `[]`,
		`[7,"a",null,[true]]`:               `[7,"a",<null>,[true]]`,
		`[{"a":1},{"b":{"c":null}},{},"x"]`: `[{"a":1,"b":<null>},{"a":<null>,"b":{"c":<null>}},{"a":<null>,"b":<null>},"x"]`,
	} {
		var rows []json.RawMessage
		if err := json.Unmarshal([]byte(text), &rows); err != nil {
			t.Fatal(err)
		}
		if got, err := srql.Value(t.Context(), rows); err != nil || got.String() != want {
			t.Errorf("%s: got %v, %v, want %s", text, got, err, want)
		}
	}
}

func TestARowIsNestedAtMostAHundredDeep(t *testing.T) {
	t.Parallel()
	for depth, refused := range map[int]bool{100: false, 101: true, 1000: true} {
		row := `{"text":"\"[[{{","a":` + strings.Repeat("[", depth-1) + strings.Repeat("]", depth-1) + `,"b":[]}`
		_, err := srql.Value(t.Context(), []json.RawMessage{json.RawMessage(row)})
		if (err != nil) != refused || refused && !strings.Contains(err.Error(), "row 1 is nested more than 100 deep") {
			t.Errorf("at a depth of %d: %v", depth, err)
		}
	}
}
