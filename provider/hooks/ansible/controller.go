// Package ansible warns of a controller or a repository that ServiceRadar stores and cannot use.
package ansible

import (
	"context"
	"fmt"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/views"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/hooks/agent"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/hooks/credential"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/lifecycle"
)

// Controller is the overlay of an Ansible controller.
type Controller struct {
	lifecycle.Base
	Secrets *credential.Secrets
}

// Review warns of an agent or a secret with which the controller cannot reach AWX.
func (o Controller) Review(ctx context.Context, c *lifecycle.Change) {
	controller := views.AnsibleControllerOf(c.Planned)
	if id := controller.AgentID(); c.Touches(id) {
		agent.WarnUnlessEnrolled(ctx, c, id.At(), id.Value())
	}
	secretIDs := []family.Text{
		controller.SyncCredentialSecretID(),
		controller.ExecutionCredentialSecretID(),
		controller.CallbackCredentialSecretID(),
	}
	for _, id := range secretIDs {
		if c.Touches(id) {
			o.warnUnlessAWX(ctx, c, id)
		}
	}
}

func (o Controller) warnUnlessAWX(ctx context.Context, c *lifecycle.Change, id family.Text) {
	secret, found := o.Secrets.Find(ctx, c.Store, id.Value())
	if !found || secret.CredentialProvider().Value() == credential.AWX {
		return
	}
	c.Diags.AddAttributeWarning(id.At(), fmt.Sprintf("%s of %s is not an AWX secret", id.Name(), c.Subject(c.Planned)), fmt.Sprintf(
		`Secret %q is for %s. ServiceRadar accepts it, and the controller then cannot sign in to AWX with it. `+
			`Use a secret with credential_provider = "awx" and auth_method = "bearer_token".`,
		secret.Name().Value(), secret.CredentialProvider().Value()))
}
