package emulator

import (
	"fmt"
	"math"
	"net/http"
	"net/url"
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

const nextCursor = "next_cursor"

func (c *call) list() *reply {
	_, body := c.route.success()
	limit, members := c.limit(), Object{}
	var rows []*row
	if propertyOf(body, nextCursor) == nil {
		rows = c.matching(c.exactFilter(), limit)
	} else {
		rows, members[nextCursor] = c.page(c.matching(c.exactFilter(), math.MaxInt), limit)
	}
	objects := c.renderAll(rows)
	// A list whose rows lack some of the object's properties leaves those out.
	listed := rowSchema(body)
	for name := range c.table.response.Properties {
		if listed.Properties[name] == nil {
			for _, object := range objects {
				delete(object, name)
			}
		}
	}
	return jsonReply(http.StatusOK, enveloped(c.route, objects, members))
}

// page cuts out the rows after the request's cursor, which is a key, and returns the next cursor or nil.
func (c *call) page(rows []*row, limit int) ([]*row, any) {
	after := c.listArguments().Get("after")
	rows = slices.DeleteFunc(rows, func(r *row) bool { return c.table.keyOf(r) <= after })
	if len(rows) <= limit {
		return rows, nil
	}
	return rows[:limit], c.table.keyOf(rows[limit-1])
}

// listArguments returns the query, or the members of the body when the list is a POST.
func (c *call) listArguments() url.Values {
	arguments := c.request.URL.Query()
	if !c.route.isSearch() {
		return arguments
	}
	body, _ := decodeObject(c.body)
	for name, value := range body {
		if value != nil {
			arguments.Set(name, fmt.Sprint(value))
		}
	}
	return arguments
}

// listArgument returns the schema of a query parameter or of a member of the body, or nil when there is neither.
func (r *route) listArgument(name string) *openapi3.Schema {
	if parameter := r.parameter(openapi3.ParameterInQuery, name); parameter != nil {
		return parameter.Schema.Value
	}
	return propertyOf(r.requestBody(), name)
}

// exactFilter reads the arguments that the contract declares and that name a field.
func (c *call) exactFilter() filter {
	wanted := filter{}
	for name, values := range c.listArguments() {
		if c.route.listArgument(name) != nil && propertyOf(c.table.response, name) != nil {
			wanted[name] = values[:1]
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
	schema := c.route.listArgument("limit")
	if schema == nil {
		return math.MaxInt
	}
	asked, err := strconv.Atoi(c.listArguments().Get("limit"))
	if err != nil || asked < 1 {
		asked = math.MaxInt
		if fallback, hasDefault := schema.Default.(float64); hasDefault {
			asked = int(fallback)
		}
	}
	if schema.Max != nil {
		return min(asked, int(*schema.Max))
	}
	return asked
}
