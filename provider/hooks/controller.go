package hooks

import (
	"context"
	"fmt"

	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/families"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/hooks/agent"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/lifecycle"
)

type controllerHook struct{ lifecycle.Base }

// Review warns of an agent or a secret with which the controller cannot reach AWX.
func (controllerHook) Review(ctx context.Context, c *lifecycle.Change) {
	controller := families.AnsibleControllerFields
	if c.Sets(controller.AgentId.Name()) {
		agent.WarnUnlessEnrolled(ctx, c, controller.AgentId.Path(), controller.AgentId.Canonical(c.Planned).ValueString())
	}
	for _, argument := range []family.Handle[types.String]{controller.SyncCredentialSecretId, controller.ExecutionCredentialSecretId, controller.CallbackCredentialSecretId} {
		if !c.Sets(argument.Name()) {
			continue
		}
		if secret, found := findSecret(ctx, c.Store, argument.Canonical(c.Planned).ValueString()); found && secret.provider != awxProvider {
			c.Diags.AddAttributeWarning(argument.Path(), fmt.Sprintf("%s of %s is not an AWX secret", argument.Name(), c.Subject(c.Planned)), fmt.Sprintf(
				`Secret %q is for %s. ServiceRadar accepts it, and the controller then cannot sign in to AWX with it. Use a secret with credential_provider = "awx" and auth_method = "bearer_token".`,
				secret.name, secret.provider))
		}
	}
}
