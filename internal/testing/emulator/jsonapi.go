package emulator

import (
	"cmp"
	"math"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/google/uuid"
)

const maxResourcePage = 250

func jsonAPIFamily() *family {
	return &family{
		dialect: jsonAPI,
		// Lists have no set order, and random IDs keep a client from finding one.
		order:  byText("id"),
		unique: [][]string{{"name"}},
		// Older servers lack these attributes, so a rule shows them only when it was given them.
		present: func(fields Object) {
			for _, newer := range []string{"pack_id", "pack_version", "managed"} {
				if fields[newer] == nil {
					delete(fields, newer)
				}
			}
		},
		absent: func(*call) *reply {
			return jsonAPIRefusal(http.StatusNotFound, "not_found", "No record was found with this id", "")
		},
	}
}

// negotiate checks the media types of a JSON:API request.
func (c *call) negotiate() *reply {
	if c.route.access != bearerOrNobody {
		return nil
	}
	accept := cmp.Or(c.request.Header.Get("Accept"), "*/*")
	acceptable := strings.Contains(accept, "application/json") || strings.Contains(accept, "*/*") ||
		c.behavior.Newer && strings.Contains(accept, jsonAPIMediaType)
	if !acceptable {
		return plainRefusal(http.StatusNotAcceptable)
	}
	if c.route.Operation.RequestBody != nil && c.request.Header.Get("Content-Type") != jsonAPIMediaType {
		return jsonAPIRefusal(http.StatusUnsupportedMediaType, "unsupported_media_type", "Send "+jsonAPIMediaType, "")
	}
	return nil
}

func (c *call) attributesOf(document Object) (Object, *reply) {
	data := document.child("data")
	var wrong string
	switch {
	case data.Text("type") != c.table.resourceType:
		wrong = "type"
	case c.id != "" && !strings.EqualFold(data.Text("id"), c.id):
		wrong = "id"
	case data.child("attributes") == nil:
		wrong = "attributes"
	case slices.Contains(Notifications, c.route.collection):
		return c.notificationAttributes(data)
	default:
		return data.child("attributes"), nil
	}
	return nil, jsonAPIRefusal(http.StatusBadRequest, "invalid_body", "is missing or invalid", "/data/"+wrong)
}

func (c *call) resource(stored *row) Object {
	attributes := c.render(stored)
	delete(attributes, "id")
	for name, value := range attributes {
		if members, isObject := value.(map[string]any); isObject {
			attributes[name] = jsonb(members)
		}
	}
	relationships := Object{}
	for _, name := range c.table.relationships {
		relationships[name] = Object{"links": Object{}, "meta": Object{}}
	}
	return Object{
		"id": stored.id(), "type": c.table.resourceType, "attributes": attributes,
		"relationships": relationships, "links": Object{}, "meta": Object{},
	}
}

func (c *call) listResources() *reply {
	return c.showResources(c.matching(c.resourceFilter(), math.MaxInt))
}

func (c *call) listActiveResources() *reply {
	wanted := c.resourceFilter()
	wanted["enabled"] = []string{"true"}
	rows := c.matching(wanted, math.MaxInt)
	slices.SortFunc(rows, byPriorityThenAge)
	return c.showResources(rows)
}

func (c *call) resourceFilter() filter {
	wanted := filter{}
	for name, values := range c.request.URL.Query() {
		if field, isFilter := strings.CutPrefix(name, "filter["); isFilter {
			wanted[strings.TrimSuffix(field, "]")] = values
		}
	}
	return wanted
}

func (c *call) showResources(rows []*row) *reply {
	query := c.request.URL.Query()
	sortResources(rows, query.Get("sort"))
	rows, next := resourcePage(rows, query)
	links := Object{}
	if next != nil {
		links["next"] = c.server.URL + c.request.URL.Path + "?" + next.Encode()
	}
	return c.showAll(rows, links)
}

func (c *call) showAll(rows []*row, links Object) *reply {
	resources := make([]Object, len(rows))
	for i, r := range rows {
		resources[i] = c.resource(r)
	}
	return jsonAPIReply(http.StatusOK, resources, links)
}

// sortResources takes fields with commas between them, each descending after a minus.
func sortResources(rows []*row, order string) {
	for _, term := range slices.Backward(strings.Split(order, ",")) {
		field, descending := strings.CutPrefix(term, "-")
		slices.SortStableFunc(rows, func(a, b *row) int {
			if descending {
				a, b = b, a
			}
			return cmp.Or(cmp.Compare(a.fields.integer(field), b.fields.integer(field)), byText(field)(a, b))
		})
	}
}

// resourcePage cuts out the page that the query asks for, if any, and returns the query of the next one.
func resourcePage(rows []*row, query url.Values) (page []*row, next url.Values) {
	limit, err := strconv.Atoi(query.Get("page[limit]"))
	if err != nil || limit < 1 {
		return rows, nil
	}
	limit = min(limit, maxResourcePage)
	start, err := strconv.Atoi(query.Get("page[offset]"))
	if err != nil {
		after := query.Get("page[after]")
		start = 1 + slices.IndexFunc(rows, func(r *row) bool { return r.id() == after })
	}
	if rows = rows[min(max(start, 0), len(rows)):]; len(rows) <= limit {
		return rows, nil
	}
	query.Del("page[offset]")
	query.Set("page[after]", rows[limit-1].id())
	return rows[:limit], query
}

func jsonAPIReply[Data Object | []Object](status int, data Data, links Object) *reply {
	body := Object{"data": data, "links": links, "meta": Object{}, "jsonapi": Object{"version": "1.0"}}
	return &reply{status: status, mediaType: jsonAPIMediaType, body: body}
}

func jsonAPIRefusal(status int, code, detail, pointer string) *reply {
	return jsonAPIErrors(status, jsonAPIProblem(status, code, detail, pointer))
}

func jsonAPIProblem(status int, code, detail, pointer string) Object {
	problem := Object{
		"id": uuid.NewString(), "status": strconv.Itoa(status), "code": code,
		"title": http.StatusText(status), "detail": detail, "meta": Object{},
	}
	if pointer != "" {
		problem["source"] = Object{"pointer": pointer}
	}
	return problem
}

func jsonAPIErrors(status int, problems ...Object) *reply {
	body := Object{"errors": problems, "jsonapi": Object{"version": "1.0"}}
	return &reply{status: status, mediaType: jsonAPIMediaType, body: body}
}
