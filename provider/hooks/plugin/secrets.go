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

// ownReferences holds the secret references as this state's own create, rotation or import left them.
const ownReferences lifecycle.PrivateKey[string] = "secret_references"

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

func warnOfKeptSecrets(c *lifecycle.Change) {
	prior := assignmentOf(c.Prior)
	if c.Updates() && len(c.Forcing) == 0 && assignmentOf(c.Config).ParamsWo().IsNull() && prior.ParamsVersion().Value() > 0 && len(family.Members(prior.SecretReferences().Value())) > 0 {
		c.Diags.AddAttributeWarning(assignment.ParamsWo().At(), "Secret parameters of "+c.Subject(c.Prior)+" stay in force",
			"params_wo is not set, but ServiceRadar keeps a secret that an update leaves out. To be rid of it, destroy the assignment and create it again. To keep it, put params_wo back.")
	}
}

// Observed warns when a secret parameter is no longer the one that Terraform sent.
func (Hook) Observed(_ context.Context, c *lifecycle.Change, seen lifecycle.Observation) {
	trait := c.Family.Material
	held := seen.Object.Text(trait.Marker)
	ours, found := ownReferences.Load(c)
	if seen.Before == nil || seen.Write != nil && len(seen.Write.Call.Material) > 0 {
		ours = held
	} else if !found {
		ours = cmp.Or(seen.Before.Text(trait.Marker), held)
	}
	ownReferences.Store(c, ours)
	version := c.State.Int(trait.Version())
	if seen.Write != nil || version == 0 {
		return
	}
	references, bound := family.Members(held), paramsOf(seen.Object)
	for key, reference := range family.Members(ours) {
		if string(references[key]) != string(reference) && !isBinding(bound[key]) {
			c.Diags.AddWarning(fmt.Sprintf("Secret parameter %q of %s changed outside Terraform", key, c.Subject(c.State)), fmt.Sprintf(
				"The provider never rotates by itself. Check that params_wo holds the value that should be in use, then raise params_version to %d or more and apply.", version+1))
		}
	}
}

// isBlank reports whether a JSON value is missing, null or white space.
func isBlank(value any) bool {
	text, isText := value.(string)
	return value == nil || isText && strings.TrimSpace(text) == ""
}

// secretsIn lists the secrets in a JSON value, at any depth. A bound credential is none.
func (s paramSchema) secretsIn(value any) []param {
	return slices.DeleteFunc(s.flattened(value), func(p param) bool { return !p.SecretRef || isBlank(p.value) || isBinding(p.value) })
}

// isSecret reports whether a JSON value is a secret, or an array of them.
func (s paramSchema) isSecret(value any) bool {
	return (s.SecretRef || s.Items != nil && s.Items.SecretRef) && len(s.secretsIn(value)) > 0
}

// clearSecretsFromState plans an update for any edit of params that hold a secret in state, which no comparison sees.
func clearSecretsFromState(ctx context.Context, c *lifecycle.Change) {
	prior := assignmentOf(c.Prior).Params().Raw()
	if assignment.Params().Attribute().Same(assignmentOf(c.Planned).Params().Raw(), prior) {
		return
	}
	// Without the package, secrets are compared like any other value.
	if current, err := packageOf(ctx, c.Store, c.Prior); err == nil && len(schemaOf(current).secretsIn(paramsOf(c.Prior))) > 0 {
		c.Changed = append(c.Changed, assignment.Params().Name())
	}
}

// guardReplacedSecrets reads the assignment, since state shows no sign of a secret below the top level.
func guardReplacedSecrets(ctx context.Context, c *lifecycle.Change, schema paramSchema) {
	if held, err := c.Store.Get(ctx, c.Family, c.Replacement.Prior); err == nil {
		guardNestedSecrets(c, schema, paramsOf(held))
	} else if !errors.Is(err, remote.ErrAbsent) {
		refuseUnchecked(c, c.Subject(c.Replacement.Prior)+" holds secret parameters", err)
	}
}

// guardNestedSecrets refuses to lose a secret that the server holds below the top level. A replacement keeps none. An
// update keeps each in its place, so it must not edit or move an array's item: the secret could reach another host.
func guardNestedSecrets(c *lifecycle.Change, schema paramSchema, held jsonObject) {
	planned := valuesByID(paramsOf(c.Planned))
	edited := slices.DeleteFunc(schema.flattened(held), func(p param) bool {
		value, kept := planned[p.id]
		return !strings.HasSuffix(p.id, "]") || !kept || sameJSON(p.reduced(p.value), p.reduced(value))
	})
	for _, p := range schema.secretsIn(held) {
		lost := c.Creates() || slices.ContainsFunc(edited, func(item param) bool { return strings.HasPrefix(p.id, item.id) })
		if lost && !schema.Properties[p.place].SecretRef && isBlank(planned[p.id]) {
			c.Diags.AddAttributeError(assignment.Params().At(), fmt.Sprintf("Secret parameter %q would be lost", p.place),
				"It was set outside Terraform, and cannot follow a replacement, or an edit of its array's item. Nothing was changed. "+
					"Bind a stored credential there in params, or remove the secret in ServiceRadar first.")
		}
	}
}

func validateSecrets(c *lifecycle.Change, planned views.PluginPackage) {
	schema := schemaOf(planned)
	for _, p := range schema.secretsIn(paramsOf(c.Config)) {
		remedy := "params_wo reaches only the top level, so bind a stored credential here (\"credentialref:network-credential-secret:ID\"), " +
			"or leave it out and set it in ServiceRadar, where updates keep it."
		if schema.Properties[p.place].SecretRef {
			remedy = "Move it to params_wo, and raise params_version."
		}
		c.Diags.AddAttributeError(assignment.Params().At(), fmt.Sprintf("Secret parameter %q in params", p.place), "Whatever is in params is stored in state. "+remedy)
	}
	for _, key := range secret.Keys(c) {
		if !schema.Properties[key].SecretRef {
			c.Diags.AddAttributeError(assignment.ParamsWo().At(), fmt.Sprintf("Parameter %q is not secret", key),
				"The package does not mark it secretRef, so the server would store and return it as plain text. Check its name, or move it to params.")
		}
	}
}
