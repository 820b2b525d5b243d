package emulator

import (
	"cmp"
	"math"
	"net/http"
	"slices"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"
)

// These are filter[step_channels][channel_id], and the same with [in][], as resourceFilter reads them.
const (
	linkFilter  = "step_channels][channel_id"
	linksFilter = linkFilter + "][in]["
)

// listNotifications has no paging, and refuses a filter that it cannot read.
func (c *call) listNotifications() *reply {
	query, wanted := c.request.URL.Query(), c.resourceFilter()
	if query.Has("include") {
		problem := jsonAPIProblem(http.StatusBadRequest, "invalid_includes", "Invalid includes", "")
		return jsonAPIErrors(http.StatusBadRequest, problem.with(Object{"source": Object{"parameter": "include"}}))
	}
	onDeliveries := takeDeliveryFilter(wanted)
	if len(onDeliveries) > 0 && (c.behavior.HiddenDeliveries || c.route.collection != Routes) {
		return jsonAPIRefusal(http.StatusBadRequest, "something_went_wrong", "Something went wrong", "")
	}
	for field, values := range wanted {
		var readable bool
		if values[0], readable = c.filterValue(field, values[0]); !readable {
			return jsonAPIRefusal(http.StatusBadRequest, "something_went_wrong", "Something went wrong", "")
		}
	}
	channels := slices.Concat(wanted[linkFilter], wanted[linksFilter])
	delete(wanted, linkFilter)
	delete(wanted, linksFilter)
	rows := c.matching(wanted, math.MaxInt)
	if len(onDeliveries) > 0 {
		delivered := c.routesWithDelivery(onDeliveries)
		rows = slices.DeleteFunc(rows, func(route *row) bool { return !delivered[route.id()] })
	}
	if channels != nil {
		linked := map[string]bool{}
		for _, link := range c.server.table(StepChannels).rows {
			if slices.Contains(channels, link.fields.Text("channel_id")) {
				linked[link.fields.Text("step_id")] = true
			}
		}
		rows = slices.DeleteFunc(rows, func(step *row) bool { return !linked[step.id()] })
	}
	// There is no set order. The random ends of the IDs keep a client from finding one.
	end := func(r *row) string { return r.id()[strings.LastIndex(r.id(), "-")+1:] }
	slices.SortFunc(rows, func(a, b *row) int { return cmp.Compare(end(a), end(b)) })
	sortResources(rows, query.Get("sort"))
	return c.showAll(rows, Object{})
}

// filterValue returns a value as rows hold it, and whether the field exists and is of its type.
func (c *call) filterValue(field, value string) (string, bool) {
	switch property := propertyOf(c.table.response, field); {
	case field == linksFilter && c.behavior.SingleLinkFilter:
		return value, false
	case field == linkFilter, field == linksFilter:
		return strings.ToLower(value), c.route.collection == Steps && !c.behavior.HiddenLinks && isUUID(value)
	case field == "id", property != nil && property.Format == "uuid":
		return strings.ToLower(value), isUUID(value)
	case property == nil:
		return value, false
	case property.Type.Is(openapi3.TypeString):
		return value, checkValue(value, property) == nil
	default:
		_, staysText := coerce(value, property.Type.Slice()[0]).(string)
		return value, !staysText
	}
}
