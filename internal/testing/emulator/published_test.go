package emulator

import (
	"testing"

	"github.com/serviceradar/terraform-provider-serviceradar/openapi"
)

const publishedPath = "/api/docs/v1/admin/openapi.json"

func TestTheAdminDocumentLeavesMostBodiesUntyped(t *testing.T) {
	h := start(t, Options{})
	published := h.get(publishedPath, "Authorization", "").expect(200,
		"/rotate", `"git_ref"`, "observed_health", "!target_query", "!base_url", "role-profiles/catalog", "!default_roles", "!event-rules", `!"x-`,
		"/api/admin/users", "!edge-sites", `["groups","email_domain","claim"]`)
	if _, err := openapi.Parse(t.Context(), []byte(published.body)); err != nil {
		t.Error(err)
	}
}

func TestTheV2DocumentHasUpstreamsStyleAndErrors(t *testing.T) {
	h := start(t, Options{})
	h.get(v2DocumentPath, "Authorization", "").expect(401)
	h.get(v2DocumentPath).expect(200,
		`"/event-rules/{id}"`, "!/api/v2/event-rules", `{"type":"null"}`, `"style":"form"`, `"style":"deepObject"`, `"included"`, `"name":"sort"`,
		`!"stateful-alert-rule"`, "!createAlertRule", "!integration_source_id", `!"x-`, "service_target_ids", "tls_handshake", "!warn_days")
}
