// Package ansible warns of a controller or a repository that ServiceRadar stores and cannot use.
package ansible

import (
	"context"
	"fmt"
	"regexp"
	"strings"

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
	for _, id := range []family.Text{controller.SyncCredentialSecretID(), controller.ExecutionCredentialSecretID(), controller.CallbackCredentialSecretID()} {
		if !c.Touches(id) {
			continue
		}
		if secret, found := o.Secrets.Find(ctx, c.Store, id.Value()); found && secret.CredentialProvider().Value() != credential.AWX {
			c.Diags.AddAttributeWarning(id.At(), fmt.Sprintf("%s of %s is not an AWX secret", id.Name(), c.Subject(c.Planned)), fmt.Sprintf(
				`Secret %q is for %s. ServiceRadar accepts it, and the controller then cannot sign in to AWX with it. Use a secret with credential_provider = "awx" and auth_method = "bearer_token".`,
				secret.Name().Value(), secret.CredentialProvider().Value()))
		}
	}
}

var hexadecimal = regexp.MustCompile(`^[0-9a-fA-F]{7,64}$`)

// Repository is the overlay of a playbook repository.
type Repository struct{ lifecycle.Base }

// Review warns of a git_ref that looks like a commit. It cannot refuse one, since a branch may have such a name.
func (Repository) Review(_ context.Context, c *lifecycle.Change) {
	gitRef := views.AnsibleRepositoryOf(c.Planned).GitRef()
	ref := gitRef.Value()
	// A short run of digits is more often a date or a build number.
	if c.Touches(gitRef) && hexadecimal.MatchString(ref) && (len(ref) >= 40 || strings.Trim(ref, "0123456789") != "") {
		c.Diags.AddAttributeWarning(gitRef.At(), fmt.Sprintf("%s %q looks like a commit", gitRef.Name(), ref),
			"ServiceRadar syncs only a branch or a tag. It accepts a commit, and then every sync fails. To pin a commit, tag it and give the tag. "+
				"If this is the name of a branch or a tag, nothing is wrong.")
	}
}
