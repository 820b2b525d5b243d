package hooks

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/path"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/lifecycle"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/overlay/secret"
)

// ownReferences holds the secret references as this state's own create, rotation or import left them.
const ownReferences lifecycle.PrivateKey[string] = "secret_references"

// isBinding reports whether a JSON value names a stored credential, which is no secret itself.
func isBinding(raw json.RawMessage) bool {
	var text string
	return json.Unmarshal(raw, &text) == nil && strings.HasPrefix(text, "credentialref:")
}

// guardBindings reports each bound credential that the configuration leaves out.
func guardBindings(c *lifecycle.Change, prior family.Record, report func(path.Path, string, string)) {
	params := assignment.Params.In(c.Planned)
	if params.IsUnknown() || assignment.ParamsWo.In(c.Config).IsUnknown() {
		return
	}
	planned := family.Members(params.ValueString())
	for key, raw := range family.Members(assignment.Params.In(prior).ValueString()) {
		if isBinding(raw) && isBlank(string(planned[key])) && !slices.Contains(secret.Keys(c), key) {
			report(assignment.Params.Path(), fmt.Sprintf("Bound credential %q is missing from params", key), fmt.Sprintf(
				"A replacement would lose it, and an update cannot be relied on to remove it, so neither is applied. "+
					"Set %q to %s in params. To go on without it, destroy the assignment first.", key, raw))
		}
	}
}

func warnOfKeptSecrets(c *lifecycle.Change) {
	trait := c.Family.Material
	if c.Updates() && len(c.Forcing) == 0 && family.Null(c.Config[trait.WriteOnly()]) && c.Prior.Int(trait.Version()) > 0 && len(family.Members(c.Prior.Text(trait.Marker))) > 0 {
		c.Diags.AddAttributeWarning(assignment.ParamsWo.Path(), "Secret parameters of "+c.Subject(c.Prior)+" stay in force",
			"params_wo is not set, but ServiceRadar keeps a secret that an update leaves out. To be rid of it, destroy the assignment and create it again. To keep it, put params_wo back.")
	}
}

// Observed warns when a secret parameter is no longer the one that Terraform sent.
func (assignmentHook) Observed(_ context.Context, c *lifecycle.Change, seen lifecycle.Observation) {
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
	references, bound := family.Members(held), family.Members(assignment.Params.In(seen.Object).ValueString())
	for key, reference := range family.Members(ours) {
		if string(references[key]) != string(reference) && !isBinding(bound[key]) {
			c.Diags.AddWarning(fmt.Sprintf("Secret parameter %q of %s changed outside Terraform", key, c.Subject(c.State)), fmt.Sprintf(
				"The provider never rotates by itself. Check that params_wo holds the value that should be in use, then raise params_version to %d or more and apply.", version+1))
		}
	}
}
