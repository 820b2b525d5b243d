package emulator

import (
	"fmt"
	"math"
	"net/http"
	"slices"
	"strconv"

	"github.com/getkin/kin-openapi/openapi3"
)

// filter holds, for each field, the values that a listed row may have.
type filter map[string][]string

func (f filter) admits(r *row) bool {
	for field, wanted := range f {
		value, isText := r.fields[field].(string)
		if !isText {
			value = fmt.Sprint(r.fields[field])
		}
		if !slices.Contains(wanted, value) {
			return false
		}
	}
	return true
}

func (c *call) list() *reply {
	return jsonReply(http.StatusOK, c.renderAll(c.matching(c.exactFilter(), c.limit())))
}

// exactFilter reads the query parameters that the contract declares and that name a field.
func (c *call) exactFilter() filter {
	query, wanted := c.request.URL.Query(), filter{}
	for _, parameter := range c.route.Operation.Parameters {
		if name := parameter.Value.Name; query.Has(name) && propertyOf(c.table.response, name) != nil {
			wanted[name] = []string{query.Get(name)}
		}
	}
	return wanted
}

func (c *call) matching(wanted filter, limit int) []*row {
	candidates := c.table.sorted
	if names := wanted["name"]; len(names) == 1 {
		candidates = c.table.named[names[0]]
	}
	var rows []*row
	for _, r := range candidates {
		if len(rows) == limit || c.blind {
			break
		}
		if wanted.admits(r) {
			rows = append(rows, r)
		}
	}
	return rows
}

func (c *call) renderAll(rows []*row) []Object {
	objects := make([]Object, len(rows))
	for i, r := range rows {
		objects[i] = c.render(r)
	}
	return objects
}

// limit is the contract's default for a bad or absent value, and is cut to its maximum without notice.
func (c *call) limit() int {
	parameter := c.route.parameter(openapi3.ParameterInQuery, "limit")
	if parameter == nil {
		return math.MaxInt
	}
	schema := parameter.Schema.Value
	asked, err := strconv.Atoi(c.request.URL.Query().Get("limit"))
	if err != nil || asked < 1 {
		fallback, _ := schema.Default.(float64)
		return int(fallback)
	}
	if schema.Max != nil {
		return min(asked, int(*schema.Max))
	}
	return asked
}

// withoutBadLimit hides from the generated binding a limit that it would refuse and the server does not.
func (c *call) withoutBadLimit(r *http.Request) *http.Request {
	query := r.URL.Query()
	if _, err := strconv.Atoi(query.Get("limit")); err == nil || !query.Has("limit") {
		return r
	}
	query.Del("limit")
	cleaned := r.Clone(r.Context())
	cleaned.URL.RawQuery = query.Encode()
	return cleaned
}
