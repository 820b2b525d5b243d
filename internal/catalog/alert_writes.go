package catalog

import (
	"context"
	"io"
	"net/http"
	"strings"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/api"
	"github.com/serviceradar/terraform-provider-serviceradar/gen/families"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/client"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/remote"
)

// actor is who the server says has acknowledged or resolved an alert.
const actor = "terraform-provider-serviceradar"

// ResolveAlert stops an alert's later steps. It is inferred to send no all-clear, and it cancels no message that is queued.
func ResolveAlert(ctx context.Context, s *remote.Store, id, note string) error {
	attributes := api.AlertResolution{ResolvedBy: new(actor), ResolutionNote: &note}
	return patchAlert(ctx, s, (*api.Client).ResolveAlertWithBody, families.ResolveAlertPermission, id, attributes)
}

// AcknowledgeAlert stops an alert's repeats, and its steps that lack the condition "always".
func AcknowledgeAlert(ctx context.Context, s *remote.Store, id, note string) error {
	attributes := api.AlertAcknowledgement{AcknowledgedBy: actor, Note: &note}
	return patchAlert(ctx, s, (*api.Client).AcknowledgeAlertWithBody, families.AcknowledgeAlertPermission, id, attributes)
}

type alertSender func(*api.Client, context.Context, string, string, io.Reader, ...api.RequestEditorFn) (*http.Response, error)

func patchAlert[Attributes any](ctx context.Context, s *remote.Store, send alertSender, permission, id string, attributes Attributes) error {
	type resource struct {
		Type       string     `json:"type"`
		ID         string     `json:"id"`
		Attributes Attributes `json:"attributes"`
	}
	type answer struct {
		Data struct{ ID string } `json:"data"`
	}
	body := family.Document(map[string]resource{"data": {Type: "alert", ID: id, Attributes: attributes}})
	request := client.Request{
		Permission: permission,
		Send: func(ctx context.Context, c *api.Client) (*http.Response, error) {
			return send(c, ctx, id, "application/vnd.api+json", strings.NewReader(body))
		},
	}
	endWrite := s.BeginWrite(families.Alert)
	defer endWrite()
	_, err := client.Fetch(ctx, s.Client, request, func(patched answer) bool { return patched.Data.ID != "" })
	return err
}
