package emulator

import (
	"net/http"
	"testing"
)

func TestEdgeSites(t *testing.T) {
	t.Parallel()
	h := start(t, Options{})
	id := h.create(EdgeSites, Object{"name": " (North) Depot #2 ", "slug": ""})
	h.get(urlOf(EdgeSites, id)).expect(200, `"slug":"north-depot-2"`, `"name":"(North) Depot #2"`, "upstream_url")
	h.post(EdgeSites, Object{"name": "north depot 2"}).expect(422, "slug", "taken")
	h.post(EdgeSites, Object{"name": "!!!"}).expect(422, "slug")
	h.post(EdgeSites, Object{"name": " "}).expect(400, "name is required")

	noAdmin := h.as(Account{Role: "operator", Permissions: []string{"settings.edge.manage"}})
	h.get(urlOf(EdgeSites), noAdmin...).expect(200, `"data":[]`)
	h.get(urlOf(EdgeSites, id), noAdmin...).expect(404)
	h.post(EdgeSites, nil, noAdmin...).expect(403, "forbidden")

	before := len(h.Violations())
	h.send(http.MethodPost, urlOf(EdgeSites, id, "bundle"), nil).expect(409)
	equal(t, len(h.Violations()), before+1)
	h.Edit(EdgeSites, id, Object{"collector_packages": true})
	h.delete(EdgeSites, id).expect(422)
	h.Edit(EdgeSites, id, Object{"collector_packages": false})
	h.delete(EdgeSites, id).expect(204)
}
