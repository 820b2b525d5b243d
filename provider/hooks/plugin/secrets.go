package plugin

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/path"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/views"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/remote"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/lifecycle"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/overlay/secret"
)

// referencesKey holds the secret references as this state's own create, rotation or import left them.
const referencesKey lifecycle.PrivateKey[string] = "secret_references"

func hasPrefix(value any, prefix string) bool {
	text, isText := value.(string)
	return isText && strings.HasPrefix(text, prefix)
}

// isBinding reports whether a JSON value names a stored credential, which is no secret itself.
func isBinding(value any) bool { return hasPrefix(value, "credentialref:") }

// guardBindings reports each bound credential that the configuration leaves out.
func guardBindings(c *lifecycle.Change, prior family.Record, report func(path.Path, string, string)) {
	if assignmentOf(c.Planned).Params().IsUnknown() || assignmentOf(c.Config).ParamsWo().IsUnknown() {
		return
	}
	planned := paramsOf(c.Planned)
	for key, value := range paramsOf(prior) {
		if isBinding(value) && isBlank(planned[key]) && !slices.Contains(secret.Keys(c), key) {
			report(assignment.Params().At(), fmt.Sprintf("Bound credential %q is missing from params", key), fmt.Sprintf(
				"A replacement would lose it, and an update cannot be relied on to remove it, so neither is applied. "+
					"Set %q to %s in params. To go on without it, destroy the assignment first.", key, family.Document(value)))
		}
	}
}

// warnOfKeptSecrets warns that removing params_wo does not remove the secrets that it once sent.
func warnOfKeptSecrets(c *lifecycle.Change) {
	if !c.Updates() || len(c.Forcing) > 0 || !assignmentOf(c.Config).ParamsWo().IsNull() {
		return
	}
	prior := assignmentOf(c.Prior)
	hasSecrets := len(family.Members(prior.SecretReferences().Value())) > 0
	if prior.ParamsVersion().Value() > 0 && hasSecrets {
		c.Diags.AddAttributeWarning(assignment.ParamsWo().At(), "Secret parameters of "+c.Subject(c.Prior)+" stay in force",
			"params_wo is not set, but ServiceRadar keeps a secret that an update leaves out. "+
				"To be rid of it, destroy the assignment and create it again. To keep it, put params_wo back.")
	}
}

// Observed warns when a secret parameter is no longer the one that Terraform sent.
func (Hook) Observed(_ context.Context, c *lifecycle.Change, seen lifecycle.Observation) {
	trait := c.Family.Material
	ours := ownReferences(c, seen)
	referencesKey.Store(c, ours)

	version := c.State.Int(trait.Version())
	if seen.Write != nil || version == 0 {
		return
	}
	current := family.Members(seen.Object.Text(trait.Marker))
	params := paramsOf(seen.Object)
	for key, reference := range family.Members(ours) {
		if string(current[key]) != string(reference) && !isBinding(params[key]) {
			c.Diags.AddWarning(fmt.Sprintf("Secret parameter %q of %s changed outside Terraform", key, c.Subject(c.State)),
				fmt.Sprintf("The provider never rotates by itself. Check that params_wo holds the value that should be in use, "+
					"then raise params_version to %d or more and apply.", version+1))
		}
	}
}

// ownReferences returns the secret references as this state's own create, rotation or import left them.
func ownReferences(c *lifecycle.Change, seen lifecycle.Observation) string {
	marker := c.Family.Material.Marker
	current := seen.Object.Text(marker)
	sentSecrets := seen.Write != nil && len(seen.Write.Call.Material) > 0
	if seen.Before == nil || sentSecrets {
		return current
	}
	if stored, found := referencesKey.Load(c); found {
		return stored
	}
	return cmp.Or(seen.Before.Text(marker), current)
}

// isBlank reports whether a JSON value is missing, null or white space.
func isBlank(value any) bool {
	if text, isText := value.(string); isText {
		return strings.TrimSpace(text) == ""
	}
	return value == nil
}

// secretsIn lists the secrets in a JSON value, at any depth. A bound credential is not a secret.
func (s paramSchema) secretsIn(value any) []param {
	return slices.DeleteFunc(s.flattened(value), func(p param) bool {
		return !p.SecretRef || isBlank(p.value) || isBinding(p.value)
	})
}

// isSecret reports whether a JSON value is a secret, or an array of them.
func (s paramSchema) isSecret(value any) bool {
	hasSecretItems := s.Items != nil && s.Items.SecretRef
	return (s.SecretRef || hasSecretItems) && len(s.secretsIn(value)) > 0
}

// clearSecretsFromState plans an update for any edit of params that hold a secret in state, which no comparison sees.
func clearSecretsFromState(ctx context.Context, c *lifecycle.Change) {
	prior := assignmentOf(c.Prior).Params().Raw()
	if assignment.Params().Attribute().Same(assignmentOf(c.Planned).Params().Raw(), prior) {
		return
	}
	// Without the package, secrets are compared like any other value.
	current, err := packageOf(ctx, c.Store, c.Prior)
	if err == nil && len(schemaOf(current).secretsIn(paramsOf(c.Prior))) > 0 {
		c.Changed = append(c.Changed, assignment.Params().Name())
	}
}

// guardReplacedSecrets refuses a replacement that would lose a nested secret. It reads the assignment, since state shows
// no sign of a secret below the top level.
func guardReplacedSecrets(ctx context.Context, c *lifecycle.Change, schema paramSchema) {
	object, err := c.Store.Get(ctx, c.Family, c.Replacement.Prior)
	if err == nil {
		guardNestedSecrets(c, schema, paramsOf(object))
	} else if !errors.Is(err, remote.ErrAbsent) {
		refuseUnchecked(c, c.Subject(c.Replacement.Prior)+" holds secret parameters", err)
	}
}

// guardNestedSecrets refuses to lose a secret that the server has stored below the top level. A replacement keeps none.
// An update keeps each in its place, so it must not edit or move an array's item: the secret could reach another host.
func guardNestedSecrets(c *lifecycle.Change, schema paramSchema, stored jsonObject) {
	planned := valuesByID(paramsOf(c.Planned))
	edited := editedItems(schema, stored, planned)
	for _, p := range schema.secretsIn(stored) {
		isTopLevel := schema.Properties[p.place].SecretRef
		if isTopLevel || !isBlank(planned[p.id]) {
			continue
		}
		inEditedItem := slices.ContainsFunc(edited, func(itemID string) bool { return strings.HasPrefix(p.id, itemID) })
		if c.Creates() || inEditedItem {
			c.Diags.AddAttributeError(assignment.Params().At(), fmt.Sprintf("Secret parameter %q would be lost", p.place),
				"It was set outside Terraform, and cannot follow a replacement, or an edit of its array's item. Nothing was changed. "+
					"Bind a stored credential there in params, or remove the secret in ServiceRadar first.")
		}
	}
}

// editedItems returns the ids of the stored array items in whose place a plan has something else.
func editedItems(schema paramSchema, stored jsonObject, planned map[string]any) []string {
	var ids []string
	for _, p := range schema.flattened(stored) {
		isItem := strings.HasSuffix(p.id, "]")
		value, isPlanned := planned[p.id]
		if isItem && isPlanned && !sameJSON(p.reduced(p.value), p.reduced(value)) {
			ids = append(ids, p.id)
		}
	}
	return ids
}

// validateSecrets refuses a secret in params, and anything but a secret in params_wo.
func validateSecrets(c *lifecycle.Change, planned views.PluginPackage) {
	schema := schemaOf(planned)
	for _, p := range schema.secretsIn(paramsOf(c.Config)) {
		remedy := "params_wo reaches only the top level, " +
			"so bind a stored credential here (\"credentialref:network-credential-secret:ID\"), " +
			"or leave it out and set it in ServiceRadar, where updates keep it."
		if schema.Properties[p.place].SecretRef {
			remedy = "Move it to params_wo, and raise params_version."
		}
		c.Diags.AddAttributeError(assignment.Params().At(), fmt.Sprintf("Secret parameter %q in params", p.place),
			"Whatever is in params is stored in state. "+remedy)
	}
	for _, key := range secret.Keys(c) {
		if !schema.Properties[key].SecretRef {
			c.Diags.AddAttributeError(assignment.ParamsWo().At(), fmt.Sprintf("Parameter %q is not secret", key),
				"The package does not mark it secretRef, so the server would store and return it as plain text. "+
					"Check its name, or move it to params.")
		}
	}
}
