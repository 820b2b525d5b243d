package hooks

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/remote"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/lifecycle"
)

// isBlank reports whether a JSON value is missing, null or white space.
func isBlank(value string) bool {
	var text string
	return value == "" || json.Unmarshal([]byte(value), &text) == nil && strings.TrimSpace(text) == ""
}

// secretsIn lists the places in a JSON value, at any depth, that hold a secret. A bound credential is none.
func (s paramSchema) secretsIn(value string) (places []string) {
	for _, p := range s.flattened(value, "") {
		if p.SecretRef && !isBlank(p.value) && !isBinding([]byte(p.value)) {
			places = append(places, p.place)
		}
	}
	return places
}

// isSecret reports whether a JSON value is a secret, or an array of them.
func (s paramSchema) isSecret(value string) bool {
	return (s.SecretRef || s.Items != nil && s.Items.SecretRef) && s.secretsIn(value) != nil
}

// clearSecretsFromState plans an update for any edit of params that hold a secret in state, which no comparison sees.
func clearSecretsFromState(ctx context.Context, c *lifecycle.Change) {
	prior := assignment.Params.In(c.Prior)
	if assignment.Params.Attribute().Same(assignment.Params.In(c.Planned), prior) {
		return
	}
	// Without the package, secrets are compared like any other value.
	if current, err := packageOf(ctx, c.Store, c.Prior); err == nil && schemaOf(current).secretsIn(prior.ValueString()) != nil {
		c.Changed = append(c.Changed, assignment.Params.Name())
	}
}

// guardReplacedSecrets reads the assignment, since state shows no sign of a secret below the top level.
func guardReplacedSecrets(ctx context.Context, c *lifecycle.Change, schema paramSchema) {
	if held, err := c.Store.Get(ctx, c.Family, c.Replacement.Prior); err == nil {
		guardNestedSecrets(c, schema, assignment.Params.In(held).ValueString())
	} else if !errors.Is(err, remote.ErrAbsent) {
		refuseUnchecked(c, c.Subject(c.Replacement.Prior)+" holds secret parameters", err)
	}
}

// guardNestedSecrets refuses to lose a secret that the server holds below the top level. A replacement keeps none. An
// update keeps each in its place, so it must not edit or move an array's item: the secret could reach another host.
func guardNestedSecrets(c *lifecycle.Change, schema paramSchema, held string) {
	planned := map[string]string{}
	for _, p := range schema.flattened(assignment.Params.Canonical(c.Planned).ValueString(), "") {
		planned[p.place] = p.value
	}
	edited := slices.DeleteFunc(schema.flattened(held, ""), func(p param) bool {
		return !strings.HasSuffix(p.place, "]") || planned[p.place] == "" || family.SameJSON(p.coerced(p.value), p.coerced(planned[p.place]))
	})
	for _, place := range schema.secretsIn(held) {
		lost := c.Creates() || slices.ContainsFunc(edited, func(item param) bool { return strings.HasPrefix(place, item.place) })
		if lost && !schema.Properties[place].SecretRef && isBlank(planned[place]) {
			c.Diags.AddAttributeError(assignment.Params.Path(), fmt.Sprintf("Secret parameter %q would be lost", place),
				"It was set outside Terraform, and cannot follow a replacement, or an edit of its array's item. Nothing was changed. "+
					"Bind a stored credential there in params, or remove the secret in ServiceRadar first.")
		}
	}
}
